// The places of all ranks of a job, read from its nodes' files and checked.
#pragma once

#include <map>
#include <stdexcept>

#include "status/places.h"

namespace rankgauge::status {

struct RankPlace : Place {
  // False for a rank that has no probe, or whose node has written nothing yet.
  bool isKnown = false;
  // Its node has not written for several periods.
  bool isLate = false;
  // It has exited, and the launcher has let the others live.
  bool hasExited = false;
  // In place of `channels`, and in the order of channelOf.
  std::vector<ChannelCount> counts;

  // Whether it will never send or receive again.
  bool hasLeft() const { return hasExited || finalized || activity == kFinalizing; }
  // Null if nothing was counted there.
  const ChannelCount* channelOf(int64_t comm, bool isSend, int64_t peer, int64_t tag) const;
};

// Whether two tags are counted in one channel.
bool shareChannel(int64_t tag, int64_t other);

struct UnreadablePlaces : std::runtime_error {
  // `fault` continues a sentence that begins with the file's name.
  UnreadablePlaces(std::string file, const std::string& fault)
      : std::runtime_error(fault), file(std::move(file)) {}

  std::string file;
};

class JobPlaces {
 public:
  // The files in a folder, by the id of their job, for the ids that begin so.
  static std::map<std::string, std::vector<std::string>> filesIn(const std::string& folder,
                                                                 const std::string& idStart);

  // `now` is by the wall clock. Throws UnreadablePlaces.
  JobPlaces(const std::vector<std::string>& files, int64_t now);

  std::string program;
  bool spawned = false;
  int64_t worldSize = 0;
  int64_t writtenAt = 0;
  // Every rank has ended, or is late.
  bool isOver = true;
  std::vector<std::string> signatures;

  const RankPlace& at(int64_t rank) const { return places_[indices_[rank]]; }

 private:
  void add(NodePlaces node, int64_t now);
  void findExited();

  // The first stands for all that are not known.
  std::vector<RankPlace> places_{1};
  std::vector<int32_t> indices_;
  std::map<std::string, int64_t> signatureIndices_;
  int64_t lastAlive_ = 0;
};

}  // namespace rankgauge::status
