#include "run/traffic_section.h"

#include <algorithm>

#include "recorder/interface.h"

namespace rankgauge {
namespace {

// A large job keeps fewer peers of each rank, which bounds its file.
constexpr int64_t kPairsOfJob = 1 << 20;
constexpr int64_t kFewestPeers = 32;

}  // namespace

void TrafficSection::addRecording(int64_t rank) {
  using ByPeer = std::map<Peer, Pair>;
  ByPeer all;
  recorder::readSentMessages(
      [](void* pairs, Peer to, const SentMessages& sent) {
        Pair& pair = (*static_cast<ByPeer*>(pairs))[to];
        pair.count += sent.count.get();
        pair.bytes += sent.bytes.get();
      },
      &all);
  for (const auto& [to, pair] : all) pairs_[rank].push_back({rank, to, pair.count, pair.bytes});
}

void TrafficSection::renumberPeers(const std::function<Peer(Peer)>& rankInRun) {
  for (auto& [from, pairs] : pairs_) {
    for (Pair& pair : pairs) pair.to = rankInRun(static_cast<Peer>(pair.to));
    pairs.erase(std::remove_if(pairs.begin(), pairs.end(), [](Pair& pair) { return pair.to < 0; }),
                pairs.end());
  }
}

void TrafficSection::merge(JsonReader& json) {
  std::vector<Pair> table;
  json.members([&](const std::string& key) {
    const auto column = [&](const char* name, int64_t Pair::*field) {
      if (key == name) json.column(table, [&](Pair& pair) { pair.*field = json.integer(); });
    };
    column("from", &Pair::from);
    column("to", &Pair::to);
    column("count", &Pair::count);
    column("bytes", &Pair::bytes);
  });
  for (const Pair& pair : table) pairs_[pair.from].push_back(pair);
}

// The others become one pair, whose receiver is the number of ranks.
std::vector<TrafficSection::Pair> TrafficSection::largestOf(std::vector<Pair> pairs,
                                                            int64_t worldSize) {
  const size_t most = std::max(kPairsOfJob / std::max<int64_t>(worldSize, 1), kFewestPeers);
  if (worldSize > 0 && pairs.size() > most + 1) {
    std::sort(pairs.begin(), pairs.end(), [](auto& a, auto& b) { return a.bytes > b.bytes; });
    for (pairs[most].to = worldSize; pairs.size() > most + 1; pairs.pop_back()) {
      pairs[most].count += pairs.back().count;
      pairs[most].bytes += pairs.back().bytes;
    }
  }
  std::sort(pairs.begin(), pairs.end(), [](auto& a, auto& b) { return a.to < b.to; });
  return pairs;
}

void TrafficSection::write(JsonWriter& json, const Destination& destination) const {
  const auto column = [&](const char* key, int64_t Pair::*field) {
    json.key(key).open('[');
    for (const auto& [from, pairs] : pairs_) {
      for (const Pair& pair : largestOf(pairs, destination.worldSize)) json.value(pair.*field);
    }
    json.close(']');
  };
  column("from", &Pair::from);
  column("to", &Pair::to);
  column("count", &Pair::count);
  column("bytes", &Pair::bytes);
}

}  // namespace rankgauge
