// Runs the job as if it were this process: with the same descriptors, environment, limits and
// signal settings, and with signals forwarded to it.
#pragma once

#include <functional>

#include "launcher/messages.h"

namespace rankgauge::launcher {

struct JobEnd {
  // As wait gives it.
  int status;
  // The last of SIGHUP, SIGINT, SIGQUIT and SIGTERM that this process got meanwhile, or 0.
  int endingSignal;

  // As a shell gives it.
  int exitCode() const;
};

// `assignments` are added to the job's environment. Afterwards, signals that would have been passed
// on do nothing.
JobEnd runJob(const Words& command, const Words& assignments,
              const std::function<void(pid_t)>& onStart = nullptr);

// Ends this process as the job has ended, which a shell or a batch system can tell apart.
[[noreturn]] void exitLike(const JobEnd& end);

}  // namespace rankgauge::launcher
