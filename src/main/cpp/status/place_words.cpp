#include "status/place_words.h"

#include "base/ranges.h"
#include "base/text.h"
#include "sampling/native_sites.h"

namespace rankgauge::status {
namespace {

constexpr size_t kRanksWidth = 20;

}  // namespace

std::string rangesOf(const RankSet& ranks) {
  Ranges ranges;
  for (const int32_t rank : ranks) ranges.add(rank);
  return ranges.text();
}

std::string named(const RankSet& ranks) {
  const std::string text = rangesOf(ranks);
  const size_t cut = text.find(',', kRanksWidth);
  return (ranks.size() == 1 ? "rank " : "ranks ") + text.substr(0, cut) +
         (cut == std::string::npos ? "" : ",...");
}

std::string named(int64_t rank) { return "rank " + std::to_string(rank); }

std::string capitalized(std::string text) {
  if (text[0] >= 'a' && text[0] <= 'z') text[0] += 'A' - 'a';
  return text;
}

PlaceWords::PlaceWords(const WaitGraph& graph) : graph_(graph) {
  for (int64_t rank = 0; rank < graph.job.worldSize; ++rank) {
    sites_[graph.job.at(rank).site];
    for (const HeldCall& call : graph.job.at(rank).calls) sites_[call.site];
  }
  nameSites(sites_);
}

std::string PlaceWords::at(const std::string& site) const {
  return site.empty() ? "" : " at " + nameOf(site);
}

std::string PlaceWords::placeOf(const HeldCall& call) const {
  return call.function + at(call.site);
}

std::vector<std::string> PlaceWords::stackOf(const RankPlace& place) {
  std::map<std::string, std::string> names;
  for (const std::string& frame : place.stack) names[frame];
  nameSites(names, true);
  std::vector<std::string> stack;
  for (const std::string& frame : place.stack) {
    stack.push_back(names[frame]);
    // What calls it is the same in every program.
    if (startsWith(frame, "/") && (stack.back() == "main" || startsWith(stack.back(), "main (")))
      break;
  }
  return stack;
}

std::string PlaceWords::activityOf(const RankPlace& place) const {
  const std::string verb = place.activity == kStopped     ? "is stopped"
                           : place.activity == kSleeping  ? "waits outside MPI"
                           : place.activity == kComputing ? "computes"
                           : place.file.empty()           ? "is in I/O"
                                                          : "is in I/O on " + place.file;
  return verb + at(place.site);
}

std::string PlaceWords::stateOf(int64_t rank) const {
  const RankPlace& place = graph_.job.at(rank);
  if (place.hasExited) return "has exited without MPI_Finalize";
  if (place.hasLeft())
    return "has called MPI_Finalize" + (place.activity == kFinalizing ? at(place.site) : "");
  if (!place.calls.empty())
    return (place.calls[0].polls ? "polls " : "is in ") + placeOf(place.calls[0]);
  return activityOf(place) + (place.thread.empty() ? "" : ", on its thread " + place.thread);
}

const std::string& PlaceWords::nameOf(const Membership& comm) {
  if (startsWith(comm.name, "MPI_COMM_")) return comm.name;
  const auto [known, isNew] = communicators_.try_emplace(comm.id);
  if (!isNew) return known->second;
  if (!comm.name.empty()) return known->second = "the communicator '" + comm.name + "'";
  RankSet members;
  for (const Member& member : graph_.communicators.of(comm).members)
    members.push_back(static_cast<int32_t>(member.worldRank));
  return known->second = (comm.remoteSize > 0 ? "an intercommunicator" : "a communicator") +
                         (members.empty() ? "" : " of " + named(members));
}

}  // namespace rankgauge::status
