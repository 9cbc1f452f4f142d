// Which file each descriptor stands for. All of this may run in a signal handler.
#pragma once

namespace rankgauge::descriptors {

constexpr int kNoFile = -1;

// The recorder's id, or kNoFile for anything but a regular file. Measurement must be on.
int fileOf(int descriptor);
// Likewise, but kNoFile unless fileOf has been asked.
int knownFileOf(int descriptor);
void forget(int descriptor);
void forgetAll();

// Before any of these.
void belongToThisProcess();

}  // namespace rankgauge::descriptors
