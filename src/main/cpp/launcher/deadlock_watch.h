// Reads the places of a launch's jobs while they run, and tells of a deadlock. It is a process of
// its own, since the job dies with the launcher, and a file system can hang.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <string>

namespace rankgauge::launcher {

class DeadlockWatch {
 public:
  DeadlockWatch(std::string folder, std::string launchId, bool stopsJob);

  void start(pid_t job);
  // After the job has ended. Returns whether it was ended for a deadlock.
  bool finish();

 private:
  [[noreturn]] void watch(pid_t job);

  std::string folder_;
  std::string launchId_;
  bool stopsJob_;
  pid_t process_ = -1;
  // In memory that both processes share.
  std::atomic<bool>* isStopping_ = nullptr;
};

}  // namespace rankgauge::launcher
