#pragma once

#include "launcher/messages.h"

namespace rankgauge::launcher {

// The Java part of the command.
class Java {
 public:
  Java(std::string program, std::string classPath)
      : program_(std::move(program)), classPath_(std::move(classPath)) {}

  // Uses the JVM of JAVA_HOME or PATH, and the jar in the parent of this program's folder.
  static Java besideLauncher();

  // Replaces this process. Returns only by throwing.
  [[noreturn]] void become(const Words& arguments) const;

  // Runs it beside a job: with none of the job's JVM options but the heap's size, and with all of
  // its output on standard error. Returns its exit code. One that reports the run of a
  // folder shows which classes belong into the ClassArchive.
  int runAsChild(const Words& arguments, const std::string& reportedFolder = "") const;

 private:
  std::string program_;
  std::string classPath_;
};

}  // namespace rankgauge::launcher
