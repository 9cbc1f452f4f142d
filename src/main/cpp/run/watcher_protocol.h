// What a rank tells its node's watcher. The watcher is started with its arguments in the order of
// Argument, with no environment, and with the socket that it listens on as its standard input.
#pragma once

#include <sys/socket.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>

#include "environment/facts.h"

namespace rankgauge::watcher {

constexpr const char* kProgram = "rankgauge-watcher";

enum Argument { kFolder = 1, kJob, kSeconds, kAlignsClocks, kArgumentCount };

struct Message {
  enum Kind : int32_t {
    kHello,       // With the arena's descriptor and the program's name; `value` is the rank.
    kFacts,       // Its text has a line NAME=VALUE for each of the rank's facts.
    kProcess,     // With a descriptor of the rank's memory, and a WatchedProcess.
    kSample,      // With a SampledRank. The answer's `value` is an errno.
    kStacks,      // Ends the sampling. The answer has a descriptor of the tree.
    kFinalizing,  // The rank has handed over its part of the run.
    kFinalized,   // It has ended normally, but the run is not written: the snapshots must stay.
    kWritten,     // The run is in its file, so the snapshots must go.
    kExiting,     // `value` is the exit code.
  };

  Kind kind = kHello;
  int32_t value = 0;
  uint64_t arenaAddress = 0;
  int32_t worldSize = 0;
  int32_t spawned = 0;
};

// A last line that was cut is left out.
inline RankFacts factsFromLines(std::string_view text) {
  RankFacts facts;
  for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos;
       text.remove_prefix(end + 1)) {
    const size_t equals = text.find('=');
    facts.values.emplace(text.substr(0, equals), text.substr(equals + 1, end - equals - 1));
  }
  return facts;
}

// A message, with room for a descriptor and a text.
class Envelope {
 public:
  Message message{};
  std::string text;

  Envelope() {
    header_.msg_iov = parts_;
    header_.msg_iovlen = 2;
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
    parts_[1] = {text.data(), std::min(text.size(), kLongestText)};
    if (descriptor < 0) header_.msg_controllen = 0;
    return sendmsg(socket, &header_, MSG_NOSIGNAL | MSG_DONTWAIT) > 0;
  }

  // False once the rank is gone. Leaves `descriptor` alone if none came.
  bool receive(int socket, int& descriptor) {
    text.resize(kLongestText);
    parts_[1] = {text.data(), text.size()};
    const ssize_t length = recvmsg(socket, &header_, MSG_CMSG_CLOEXEC);
    if (length < static_cast<ssize_t>(sizeof message)) return false;
    text.resize(length - sizeof message);
    if (const cmsghdr* enclosed = CMSG_FIRSTHDR(&header_)) {
      memcpy(&descriptor, CMSG_DATA(enclosed), sizeof descriptor);
    }
    return true;
  }

 private:
  // Well within a socket's buffer.
  static constexpr size_t kLongestText = 64 << 10;

  iovec parts_[2]{{&message, sizeof message}, {}};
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
