// What the JVMs that the command starts have in common.
#pragma once

#include <sys/wait.h>

#include <cerrno>

namespace rankgauge::launcher {

constexpr const char* kJvmOptionVariables[] = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS",
                                               "_JAVA_OPTIONS"};

// Waits for what fork has returned. A signal, or a failed fork, gives 1.
inline int exitCodeOf(pid_t child) {
  int status = 0;
  while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return child > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

}  // namespace rankgauge::launcher
