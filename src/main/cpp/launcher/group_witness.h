// A process that tells whether a signal was sent to the whole process group, or to every process of
// a batch job. Such a signal has reached the job too, and must not be passed on a second time. Its
// receiver cannot tell that from the signal itself.
#pragma once

#include <sys/types.h>

namespace rankgauge::launcher {

class GroupWitness {
 public:
  // The signals that it will be asked about must be blocked.
  void start();
  void stop();

  // Whether it has got that signal too. A signal handler may ask.
  bool hasGot(int signal) const;

 private:
  pid_t process_ = -1;
  int socket_ = -1;
};

}  // namespace rankgauge::launcher
