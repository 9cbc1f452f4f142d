#include "launcher/group_witness.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "base/signals.h"

namespace rankgauge::launcher {
namespace {

// A batch system signals the processes one after the other.
constexpr timespec kLongestDelay{0, 20000000};

[[noreturn]] void answerQuestions(int socket) {
  for (int signal = 0; read(socket, &signal, sizeof signal) == sizeof signal;) {
    const sigset_t one = signalSet({signal});
    const bool got = sigtimedwait(&one, nullptr, &kLongestDelay) == signal;
    send(socket, &got, sizeof got, MSG_NOSIGNAL);
  }
  _exit(0);
}

}  // namespace

void GroupWitness::start() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) return;
  process_ = fork();
  if (process_ == 0) {
    close(ends[0]);
    answerQuestions(ends[1]);
  }
  close(ends[1]);
  socket_ = ends[0];
}

void GroupWitness::stop() {
  close(std::exchange(socket_, -1));
  if (process_ > 0 && kill(process_, SIGKILL) == 0) waitpid(process_, nullptr, 0);
}

bool GroupWitness::hasGot(int signal) const {
  bool got = false;
  return send(socket_, &signal, sizeof signal, MSG_NOSIGNAL) > 0 &&
         read(socket_, &got, sizeof got) > 0 && got;
}

}  // namespace rankgauge::launcher
