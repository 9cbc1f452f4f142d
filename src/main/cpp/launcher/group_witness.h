// A helper process that detects whether a signal was sent to the whole process group, or to every
// process of a batch job. Such a signal has reached the job too, and must not be forwarded. The
// signal itself does not tell its receiver this.
#pragma once

#include <sys/types.h>

namespace rankgauge::launcher {

class GroupWitness {
 public:
  // The signals that it will be asked about must be blocked.
  void start();
  void stop();

  // Whether the helper has received this signal too. Async-signal-safe.
  bool hasGot(int signal) const;

 private:
  pid_t process_ = -1;
  int socket_ = -1;
};

}  // namespace rankgauge::launcher
