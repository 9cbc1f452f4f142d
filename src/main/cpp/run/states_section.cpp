#include "run/states_section.h"

#include <algorithm>

#include "base/errors.h"
#include "base/utf8.h"
#include "recorder/interface.h"
#include "sampling/native_sites.h"

namespace rankgauge {
namespace {

// By RankActivity.
constexpr const char* kStateNames[] = {"paused", "computing", "other",
                                       "small",  "large",     "descheduled"};

// A large job keeps fewer instants, which bounds its file.
constexpr int64_t kSamplesOfJob = 1 << 21;
constexpr int64_t kFewestInstants = 128;

int64_t asGroup(int64_t number) { return 2 * number + 1; }
bool isGroup(int64_t peer) { return peer % 2 != 0; }

template <class Item, class Get>
void writeColumn(JsonWriter& json, const char* key, const std::vector<Item>& items, Get get) {
  json.key(key).open('[');
  for (const Item& item : items) json.value(int64_t{get(item)});
  json.close(']');
}

void writeLists(JsonWriter& json, const char* key, const std::vector<std::vector<int64_t>>& lists) {
  json.key(key).open('[');
  for (const std::vector<int64_t>& list : lists) json.values(list);
  json.close(']');
}

}  // namespace

class StatesSection::Recording final : public SampleReader {
 public:
  explicit Recording(StatesSection& section) : section_(section) {}

  void begin(int level, int64_t firstCell, int64_t clockError) override {
    rank_.cells = {level, firstCell, 0};
    if (clockError >= 0) rank_.clockError = clockError;
  }

  void addGroup(Peer group, const GroupKey& key, bool isMember) override {
    // The file has no negative numbers, and a member outside the world has no rank.
    groupOfPeer_[group] = section_.groups_.numberOf({key[0], key[1] + 1, key[2] + 1, key[3] + 1});
    if (isMember) rank_.groups.push_back(groupOfPeer_[group]);
  }

  void add(const StateSample& sample) override {
    Activity activity{kStateNames[static_cast<size_t>(sample.call.activity)],
                      sample.function,
                      asValidUtf8(sample.call.site),
                      {},
                      sample.accessesFile};
    for (size_t i = 0; i < sample.regionCount; ++i)
      activity.regions.emplace_back(recorder::regionName(sample.regions[i]));
    std::vector<int64_t> peers(sample.call.peerCount);
    std::transform(sample.call.peers, sample.call.peers + peers.size(), peers.begin(),
                   [this](Peer peer) { return codeOf(peer); });
    rank_.samples.push_back(
        {section_.activities_.numberOf(activity), peerLists_.numberOf(peers), sample.left});
    ++rank_.cells.count;
  }

  Rank finish() {
    rank_.peerLists = peerLists_.values();
    return std::move(rank_);
  }

 private:
  int64_t codeOf(Peer peer) {
    if (peer >= 0) return 2 * int64_t{peer};
    const auto group = groupOfPeer_.find(peer);
    return asGroup(group != groupOfPeer_.end() ? group->second : section_.groups_.numberOf({}));
  }

  StatesSection& section_;
  Rank rank_;
  std::map<Peer, int32_t> groupOfPeer_;
  DistinctValues<std::vector<int64_t>> peerLists_;
};

void StatesSection::addRecording(int64_t rank) {
  Recording recording(*this);
  recorder::readSamples(recording);
  if (Rank own = recording.finish(); own.cells.first > 0) ranks_[rank] = std::move(own);
}

void StatesSection::renumberPeers(const std::function<Peer(Peer)>& rankInRun) {
  for (auto& [number, rank] : ranks_) {
    for (std::vector<int64_t>& list : rank.peerLists) {
      for (int64_t& peer : list) {
        if (!isGroup(peer)) peer = 2 * int64_t{rankInRun(static_cast<Peer>(peer / 2))};
      }
      list.erase(std::remove(list.begin(), list.end(), 2 * int64_t{kNoPeer}), list.end());
    }
  }
}

StatesSection::Activity StatesSection::readActivity(JsonReader& json) {
  Activity activity;
  json.members([&](const std::string& key) {
    if (key == "state") activity.state = json.text();
    if (key == "function") activity.function = json.text();
    if (key == "site") activity.site = json.text();
    if (key == "accessesFile") activity.accessesFile = json.boolean();
    if (key == "regions")
      json.elements([&](size_t /*index*/) { activity.regions.push_back(json.text()); });
  });
  return activity;
}

std::pair<int64_t, StatesSection::Rank> StatesSection::readRank(JsonReader& json) {
  int64_t number = 0;
  Rank rank;
  json.members([&](const std::string& key) {
    const auto column = [&](const char* name, auto Sample::*field) {
      if (key != name) return;
      json.column(rank.samples, [&](Sample& sample) {
        sample.*field =
            static_cast<std::remove_reference_t<decltype(sample.*field)>>(json.integer());
      });
    };
    if (key == "rank") number = json.integer();
    if (key == "first") rank.cells.first = json.integer();
    if (key == "clockError") rank.clockError = json.integer();
    if (key == "groups") rank.groups = json.integers();
    if (key == "peerLists")
      json.elements([&](size_t /*index*/) { rank.peerLists.push_back(json.integers()); });
    column("activity", &Sample::activity);
    column("peers", &Sample::peers);
    column("left", &Sample::left);
  });
  rank.samples.shrink_to_fit();
  rank.cells.count = static_cast<int64_t>(rank.samples.size());
  return {number, std::move(rank)};
}

void StatesSection::merge(JsonReader& json) {
  int64_t level = 0;
  std::vector<int32_t> activities;
  std::vector<int32_t> groups;
  std::vector<std::pair<int64_t, Rank>> ranks;
  json.members([&](const std::string& key) {
    const auto each = [&](const char* name, auto readOne) {
      if (key == name) json.elements([&](size_t /*index*/) { readOne(); });
    };
    if (key == "level") level = json.integer();
    each("activities", [&] { activities.push_back(activities_.numberOf(readActivity(json))); });
    each("groups", [&] { groups.push_back(groups_.numberOf(json.integers())); });
    each("ranks", [&] { ranks.push_back(readRank(json)); });
  });
  check(level < 0 || level > instants::kMaxLevel ? EINVAL : 0);
  for (auto& [number, rank] : ranks) {
    rank.cells.level = static_cast<int>(level);
    for (Sample& sample : rank.samples) sample.activity = activities.at(sample.activity);
    for (int64_t& group : rank.groups) group = groups.at(group);
    for (std::vector<int64_t>& list : rank.peerLists) {
      for (int64_t& peer : list) peer = isGroup(peer) ? asGroup(groups.at(peer / 2)) : peer;
    }
    ranks_[number] = std::move(rank);
  }
}

int StatesSection::levelFor(int64_t worldSize) const {
  const int64_t most = std::max(kSamplesOfJob / std::max<int64_t>(worldSize, 1), kFewestInstants);
  int level = 0;
  for (const auto& [number, rank] : ranks_) {
    int own = rank.cells.level;
    for (int64_t count = rank.cells.count; count > most; count /= 2) ++own;
    level = std::max(level, own);
  }
  return std::min(level, instants::kMaxLevel);
}

void StatesSection::writeActivities(JsonWriter& json, bool namesSites) const {
  std::map<std::string, std::string> names;
  for (const Activity& activity : activities_.values()) names[activity.site] = activity.site;
  if (namesSites) nameSites(names);
  json.key("activities").open('[');
  for (const Activity& activity : activities_.values()) {
    json.open('{');
    json.key("state").text(activity.state);
    if (!activity.function.empty()) json.key("function").text(activity.function);
    if (!activity.site.empty()) json.key("site").text(asValidUtf8(names[activity.site]));
    if (activity.accessesFile) json.key("accessesFile").boolean(true);
    json.key("regions").open('[');
    for (const std::string& region : activity.regions) json.text(region);
    json.close(']');
    json.close('}');
  }
  json.close(']');
}

void StatesSection::writeRank(JsonWriter& json, int64_t number, Rank rank, int level) {
  while (rank.cells.level < level) rank.cells.coarsen(rank.samples.data());
  rank.samples.resize(rank.cells.count);
  DistinctValues<std::vector<int64_t>> used;
  for (Sample& sample : rank.samples) sample.peers = used.numberOf(rank.peerLists.at(sample.peers));
  json.open('{');
  json.key("rank").value(number);
  json.key("first").value(rank.cells.first);
  if (rank.clockError) json.key("clockError").value(*rank.clockError);
  json.key("groups").values(rank.groups);
  writeLists(json, "peerLists", used.values());
  writeColumn(json, "activity", rank.samples, std::mem_fn(&Sample::activity));
  writeColumn(json, "peers", rank.samples, std::mem_fn(&Sample::peers));
  writeColumn(json, "left", rank.samples, std::mem_fn(&Sample::left));
  json.close('}');
}

void StatesSection::write(JsonWriter& json, const Destination& destination) const {
  const int level = levelFor(destination.worldSize);
  json.key("level").value(int64_t{level});
  writeActivities(json, destination.run != nullptr);
  writeLists(json, "groups", groups_.values());
  json.key("ranks").open('[');
  for (const auto& [number, rank] : ranks_) writeRank(json, number, rank, level);
  json.close(']');
}

}  // namespace rankgauge
