// What a rank tells its node's watcher. The watcher is started with its arguments in the order of
// Argument, and with the socket that it listens on as its standard input.
#pragma once

#include <sys/socket.h>

#include <cstdint>
#include <cstring>

namespace rankgauge::watcher {

constexpr const char* kProgram = "rankgauge-watcher";

enum Argument { kFolder = 1, kJob, kWorldSize, kProgramName, kSeconds, kArgumentCount };

struct Message {
  enum Kind : int32_t {
    kHello,       // With the descriptor of the arena; `value` is the rank.
    kFinalizing,  // The rank waits for the others to gather the run.
    kWritten,     // The run is in its file, so the snapshots must go.
    kExiting,     // `value` is the exit code.
  };

  Kind kind;
  int32_t value;
  uint64_t arenaAddress;
};

// A message, with room for a descriptor.
class Envelope {
 public:
  Message message{};

  Envelope() {
    header_.msg_iov = &data_;
    header_.msg_iovlen = 1;
    header_.msg_control = control_;
    header_.msg_controllen = sizeof control_;
  }

  Envelope(const Envelope&) = delete;
  Envelope& operator=(const Envelope&) = delete;

  bool send(int socket, int descriptor) {
    cmsghdr* enclosed = CMSG_FIRSTHDR(&header_);
    enclosed->cmsg_level = SOL_SOCKET;
    enclosed->cmsg_type = SCM_RIGHTS;
    enclosed->cmsg_len = CMSG_LEN(sizeof descriptor);
    memcpy(CMSG_DATA(enclosed), &descriptor, sizeof descriptor);
    if (descriptor < 0) header_.msg_controllen = 0;
    return sendmsg(socket, &header_, MSG_NOSIGNAL | MSG_DONTWAIT) > 0;
  }

  // False once the rank is gone. Leaves `descriptor` alone if none came.
  bool receive(int socket, int& descriptor) {
    if (recvmsg(socket, &header_, 0) <= 0) return false;
    if (const cmsghdr* enclosed = CMSG_FIRSTHDR(&header_)) {
      memcpy(&descriptor, CMSG_DATA(enclosed), sizeof descriptor);
    }
    return true;
  }

 private:
  iovec data_{&message, sizeof message};
  alignas(cmsghdr) char control_[CMSG_SPACE(sizeof(int))]{};
  msghdr header_{};
};

// The socket's name is open to all users of the node, so both ends ask who is at the other.
inline ucred peerOf(int socket) {
  ucred peer{0, static_cast<uid_t>(-1), 0};
  socklen_t size = sizeof peer;
  getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size);
  return peer;
}

}  // namespace rankgauge::watcher
