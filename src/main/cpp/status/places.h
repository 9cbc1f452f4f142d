// Where a node's ranks are, as its watcher saves it. docs/files.md describes the members. Times are
// nanoseconds.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rankgauge::status {

constexpr int64_t kSecond = 1000000000;
// A rank that gets no further for so long is held, and its watcher describes it.
constexpr int64_t kHeldNanos = 3 * kSecond;

constexpr int64_t kWorldId = 1;
constexpr const char* kPlacesFormat = "rankgauge-places";
constexpr const char* kPlacesEnding = ".places";

// What a held rank does.
constexpr const char* kInMpi = "mpi";
constexpr const char* kFinalizing = "finalizing";
constexpr const char* kComputing = "computing";
constexpr const char* kSleeping = "sleeping";
constexpr const char* kInFile = "io";
constexpr const char* kStopped = "stopped";

// The kinds of operation. Any other is one whose partners are not known.
constexpr const char* kSend = "send";
constexpr const char* kReceive = "receive";
constexpr const char* kCollective = "collective";

struct Membership {
  int64_t id = 0;
  std::string name;
  int64_t rank = 0;
  int64_t size = 0;
  int64_t remoteSize = 0;
  int64_t side = 0;
  // Whether the counts of its collectives and its channels are there, and exact.
  bool counted = false;
  int64_t collectives = 0;
  // The latest last, as indices into the signatures.
  std::vector<int64_t> recent;

  template <class Self, class Visit>
  static void fields(Self& self, Visit visit) {
    visit("id", self.id);
    visit("name", self.name);
    visit("rank", self.rank);
    visit("size", self.size);
    visit("remoteSize", self.remoteSize);
    visit("side", self.side);
    visit("counted", self.counted);
    visit("collectives", self.collectives);
    visit("recent", self.recent);
  }
};

// See recorder::Channel. A file has these numbers in one array, channel after channel.
struct ChannelCount {
  // An index into the rank's communicators.
  int64_t comm;
  int64_t isSend;
  int64_t peer;
  int64_t latestTag;
  int64_t beforeLatestTag;
  int64_t count;
  int64_t cancelled;
  int64_t checksum;
};
constexpr size_t kChannelWords = sizeof(ChannelCount) / sizeof(int64_t);

struct AwaitedOperation {
  std::string kind;
  int64_t comm = 0;
  // As the communicator numbers it; -1 for any.
  int64_t peer = 0;
  // -1 for any. A collective has the index of its signature here.
  int64_t tag = 0;
  int64_t ordinal = 0;
  // -1 if they are not known.
  int64_t bytes = 0;
  // Of a wildcard: it may have taken a message that the counts give to a later receive.
  bool hasLaterReceives = false;

  template <class Self, class Visit>
  static void fields(Self& self, Visit visit) {
    visit("kind", self.kind);
    visit("comm", self.comm);
    visit("peer", self.peer);
    visit("tag", self.tag);
    visit("ordinal", self.ordinal);
    visit("bytes", self.bytes);
    visit("hasLaterReceives", self.hasLaterReceives);
  }
};

struct HeldCall {
  std::string function;
  std::string site;
  bool endsWithAny = false;
  bool polls = false;
  std::vector<AwaitedOperation> operations;

  template <class Self, class Visit>
  static void fields(Self& self, Visit visit) {
    visit("function", self.function);
    visit("site", self.site);
    visit("endsWithAny", self.endsWithAny);
    visit("polls", self.polls);
    visit("operations", self.operations);
  }
};

struct Place {
  int64_t rank = 0;
  int64_t elapsed = 0;
  int64_t inMpi = 0;
  int64_t recentElapsed = 0;
  int64_t recentInMpi = 0;
  // For how long it has got no further, and the longest such time that has ended.
  int64_t held = 0;
  int64_t longestHeld = 0;
  // By the wall clock; 0 while it lives.
  int64_t endedAt = 0;
  bool finalized = false;
  std::vector<Membership> communicators;
  std::vector<int64_t> channels;
  // The rest is empty unless it is held, or was when it ended.
  std::string activity;
  std::vector<HeldCall> calls;
  // Whether a thread that is in none of those calls could yet make one.
  bool hasFreeThreads = false;
  // Of such a thread, or of the one that keeps the rank outside MPI.
  std::string thread;
  std::string site;
  std::string file;
  std::vector<std::string> stack;

  template <class Self, class Visit>
  static void fields(Self& self, Visit visit) {
    visit("rank", self.rank);
    visit("elapsed", self.elapsed);
    visit("inMpi", self.inMpi);
    visit("recentElapsed", self.recentElapsed);
    visit("recentInMpi", self.recentInMpi);
    visit("held", self.held);
    visit("longestHeld", self.longestHeld);
    visit("endedAt", self.endedAt);
    visit("finalized", self.finalized);
    visit("communicators", self.communicators);
    visit("channels", self.channels);
    visit("activity", self.activity);
    visit("calls", self.calls);
    visit("hasFreeThreads", self.hasFreeThreads);
    visit("thread", self.thread);
    visit("site", self.site);
    visit("file", self.file);
    visit("stack", self.stack);
  }
};

struct NodePlaces {
  std::string format;
  int64_t formatVersion = 0;
  std::string program;
  int64_t worldSize = 0;
  bool spawned = false;
  int64_t writtenAt = 0;
  // The file is written again within this time.
  int64_t period = 0;
  // A collective's function, and after a space its root if it has one.
  std::vector<std::string> signatures;
  std::vector<Place> ranks;

  template <class Self, class Visit>
  static void fields(Self& self, Visit visit) {
    visit("format", self.format);
    visit("formatVersion", self.formatVersion);
    visit("program", self.program);
    visit("worldSize", self.worldSize);
    visit("spawned", self.spawned);
    visit("writtenAt", self.writtenAt);
    visit("period", self.period);
    visit("signatures", self.signatures);
    visit("ranks", self.ranks);
  }
};

}  // namespace rankgauge::status
