#pragma once

namespace rankgauge {

// Starts a program that is not the caller's child, with `input` as standard input and an empty
// environment. The caller gets no SIGCHLD, and its wait calls never see the program. Returns 0 or
// an errno. Process 1 must not call this, since it inherits every orphan.
int startOrphan(const char* program, const char* const* arguments, int input);

}  // namespace rankgauge
