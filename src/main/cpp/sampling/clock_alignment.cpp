#include "sampling/clock_alignment.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <poll.h>
#include <strings.h>
#include <unistd.h>

#include <optional>
#include <random>

#include "base/errors.h"
#include "base/files.h"
#include "base/signals.h"
#include "base/text.h"
#include "sampling/clock_estimate.h"

namespace rankgauge {
namespace {

constexpr int64_t kMilli = 1000000;
constexpr int64_t kLongestPause = 2000 * kMilli;
constexpr int kAnswerMillis = 20;
constexpr int kQuestionsInBurst = 8;

// The answer is as long as the question, so the server amplifies nothing.
struct Datagram {
  uint64_t key;
  int64_t askedAt;
  int64_t answeredAt;
};

struct Server {
  uint64_t key;
  std::vector<sockaddr_in> addresses;
};

sockaddr* asAny(sockaddr_in& address) { return reinterpret_cast<sockaddr*>(&address); }

// Loopback only if there is nothing else.
std::string ownAddresses() {
  ifaddrs* all = nullptr;
  require(getifaddrs(&all) == 0);
  std::string text;
  for (const ifaddrs* one = all; one != nullptr; one = one->ifa_next) {
    if (one->ifa_addr == nullptr || one->ifa_addr->sa_family != AF_INET ||
        (one->ifa_flags & (IFF_UP | IFF_LOOPBACK)) != IFF_UP) {
      continue;
    }
    text += " " + std::to_string(reinterpret_cast<sockaddr_in*>(one->ifa_addr)->sin_addr.s_addr);
  }
  freeifaddrs(all);
  return text.empty() ? " " + std::to_string(htonl(INADDR_LOOPBACK)) : text;
}

Server parseServer(const std::string& text) {
  const std::vector<std::string> words = split(text, " \n");
  Server server{std::stoull(words.at(0)), {}};
  for (size_t i = 2; i < words.size(); ++i) {
    server.addresses.push_back({AF_INET,
                                static_cast<in_port_t>(std::stoul(words[1])),
                                {static_cast<in_addr_t>(std::stoul(words[i]))},
                                {}});
  }
  return server;
}

// Asks at all of the server's addresses, and takes the first answer.
std::optional<ClockMeasurement> measure(int socket, Server& server,
                                        const std::function<int64_t()>& now) {
  const int64_t begun = now();
  for (sockaddr_in& address : server.addresses) {
    const Datagram question{server.key, now(), 0};
    sendto(socket, &question, sizeof question, MSG_NOSIGNAL, asAny(address), sizeof address);
  }
  for (pollfd ready{socket, POLLIN, 0}; poll(&ready, 1, kAnswerMillis) > 0;) {
    Datagram answer{};
    sockaddr_in from{};
    socklen_t size = sizeof from;
    if (recvfrom(socket, &answer, sizeof answer, 0, asAny(from), &size) <= 0) break;
    const int64_t roundTrip = now() - answer.askedAt;
    if (answer.key != server.key || answer.askedAt < begun) continue;
    server.addresses = {from};
    const int64_t middle = answer.askedAt + roundTrip / 2;
    return ClockMeasurement{middle, answer.answeredAt - middle, roundTrip};
  }
  return std::nullopt;
}

}  // namespace

ClockAlignment::~ClockAlignment() {
  stopping_ = true;
  // It fails on a socket that is not connected, and still wakes whoever polls it.
  if (socket_ >= 0) shutdown(socket_, SHUT_RDWR);
  if (thread_.joinable()) thread_.join();
  if (socket_ >= 0) close(socket_);
}

bool ClockAlignment::isSwitchedOff() {
  return strcasecmp(variable("RANKGAUGE_ALIGN_CLOCKS").c_str(), "off") == 0;
}

int64_t ClockAlignment::now() const {
  return counter_.isUsed() ? counter_.at(processorCounter()) : monotonicNanos() + shift_;
}

void ClockAlignment::open() {
  socket_ = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  require(socket_ >= 0);
}

void ClockAlignment::start(const std::function<void()>& work) {
  const BlockedSignals blocked;
  thread_ = std::thread([work] { errorOf(work); });
}

bool ClockAlignment::pause(int64_t nanos) const {
  pollfd shutDown{socket_, POLLRDHUP, 0};
  poll(&shutDown, 1, static_cast<int>(std::clamp(nanos, kMilli, kLongestPause) / kMilli));
  return !stopping_;
}

std::string ClockAlignment::serve() {
  open();
  sockaddr_in address{AF_INET, 0, {INADDR_ANY}, {}};
  socklen_t size = sizeof address;
  require(bind(socket_, asAny(address), size) == 0 &&
          getsockname(socket_, asAny(address), &size) == 0);
  std::random_device random;
  const uint64_t key = uint64_t{random()} << 32U | random();
  start([this, key] { answer(key); });
  return std::to_string(key) + " " + std::to_string(address.sin_port) + ownAddresses();
}

void ClockAlignment::answer(uint64_t key) {
  for (pollfd ready{socket_, POLLIN, 0}; !stopping_; poll(&ready, 1, -1)) {
    Datagram datagram{};
    sockaddr_in from{};
    socklen_t size = sizeof from;
    const ssize_t length = recvfrom(socket_, &datagram, sizeof datagram, 0, asAny(from), &size);
    if (length != sizeof datagram || datagram.key != key) continue;
    datagram.answeredAt = now();
    sendto(socket_, &datagram, sizeof datagram, MSG_NOSIGNAL, asAny(from), size);
  }
}

void ClockAlignment::follow(std::function<std::string()> findServer, Publish publish) {
  open();
  start([this, findServer = std::move(findServer), publish = std::move(publish)] {
    const int64_t begun = monotonicNanos();
    std::string server = findServer();
    while (server.empty() && pause((monotonicNanos() - begun) / 8)) server = findServer();
    if (!server.empty()) ask(server, publish);
  });
}

void ClockAlignment::ask(const std::string& server, const Publish& publish) {
  Server known = parseServer(server);
  ClockEstimate estimate;
  const int64_t begun = monotonicNanos();
  do {
    std::optional<ClockMeasurement> best;
    for (int question = 0; question < kQuestionsInBurst; ++question) {
      const std::optional<ClockMeasurement> next =
          measure(socket_, known, [this] { return now(); });
      if (!next) break;
      if (!best || next->roundTrip < best->roundTrip) best = next;
    }
    if (!best || !estimate.add(*best)) continue;
    ClockMapping mapping = estimate.mapping();
    mapping.counter = counter_;
    publish(mapping);
  } while (pause(10 * kMilli + (monotonicNanos() - begun) / 4));
}

}  // namespace rankgauge
