#include "status/job_places.h"

#include <cstring>
#include <tuple>

#include "base/files.h"
#include "base/json_fields.h"
#include "base/text.h"
#include "recorder/match_table.h"

namespace rankgauge::status {
namespace {

constexpr int64_t kMostRanks = 10000000;
constexpr int64_t kLargest = int64_t{1} << 61U;
constexpr int64_t kLongestPeriod = 3600 * kSecond;
// After a rank has died, a launcher ends the others within this time.
constexpr int64_t kEndingNanos = 4 * kSecond;
constexpr int64_t kSlowestWriting = 10 * kSecond;

void expect(bool holds, const char* otherwise) {
  if (!holds) throw std::runtime_error(std::string("is damaged: ") + otherwise);
}

bool isIndex(int64_t index, size_t size) { return static_cast<uint64_t>(index) < size; }

int64_t remainderOf(int64_t tag) { return tag < 0 ? -1 : tag % recorder::Channel::kRemainders; }

auto orderOf(const ChannelCount& channel) {
  return std::tuple(channel.comm, channel.isSend, channel.peer, remainderOf(channel.latestTag));
}

bool isBefore(const ChannelCount& one, const ChannelCount& other) {
  return orderOf(one) < orderOf(other);
}

NodePlaces parse(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  JsonReader json(text.substr(startsWith(text, kByteOrderMark) ? kByteOrderMark.size() : 0));
  NodePlaces node;
  const int error = errorOf([&] { readJson(json, node); });
  if (node.format == kPlacesFormat && node.formatVersion > 1)
    throw std::runtime_error("has a newer formatVersion than this Rankgauge reads: upgrade it");
  expect(error == 0, "it is not JSON in UTF-8, is cut short, or has a value of the wrong kind");
  expect(node.format == kPlacesFormat, "its key format is not rankgauge-places");
  return node;
}

void takeChannels(RankPlace& place) {
  expect(place.channels.size() % kChannelWords == 0, "channels has an entry that is cut short");
  place.counts.resize(place.channels.size() / kChannelWords);
  std::copy(place.channels.begin(), place.channels.end(), &place.counts.data()->comm);
  place.channels = {};
  for (const ChannelCount& channel : place.counts) {
    expect(isIndex(channel.comm, place.communicators.size()), "a channel has no communicator");
    expect(isIndex(channel.count, kLargest) && isIndex(channel.cancelled, kLargest) &&
               isIndex(channel.beforeLatestTag, kLargest),
           "a channel's count is out of range");
  }
  std::sort(place.counts.begin(), place.counts.end(), isBefore);
}

void renumberSignatures(RankPlace& place, const std::vector<int64_t>& numbers) {
  const auto renumber = [&numbers](int64_t& index) {
    expect(isIndex(index, numbers.size()), "a collective has no signature");
    index = numbers[index];
  };
  for (Membership& member : place.communicators) {
    expect(isIndex(member.collectives, kLargest), "a count of collectives is out of range");
    std::for_each(member.recent.begin(), member.recent.end(), renumber);
  }
  for (HeldCall& call : place.calls) {
    for (AwaitedOperation& operation : call.operations) {
      expect(operation.comm == -1 || isIndex(operation.comm, place.communicators.size()),
             "an operation has no communicator");
      expect(isIndex(operation.ordinal, kLargest), "an ordinal is out of range");
      if (operation.kind == kCollective) renumber(operation.tag);
    }
  }
}

}  // namespace

bool shareChannel(int64_t tag, int64_t other) { return remainderOf(tag) == remainderOf(other); }

const ChannelCount* RankPlace::channelOf(int64_t comm, bool isSend, int64_t peer,
                                         int64_t tag) const {
  const ChannelCount wanted{comm, isSend, peer, tag, 0, 0, 0, 0};
  const auto found = std::lower_bound(counts.begin(), counts.end(), wanted, isBefore);
  return found == counts.end() || isBefore(wanted, *found) ? nullptr : &*found;
}

std::map<std::string, std::vector<std::string>> JobPlaces::filesIn(const std::string& folder,
                                                                   const std::string& idStart) {
  std::map<std::string, std::vector<std::string>> files;
  for (const std::string& name : entriesOf(folder, "snapshot-" + idStart)) {
    const std::vector<std::string> parts = split(name, "-");
    if (parts.size() == 3 && endsWith(name, kPlacesEnding))
      files[parts[1]].push_back(std::string(folder).append("/").append(name));
  }
  return files;
}

JobPlaces::JobPlaces(const std::vector<std::string>& files, int64_t now) {
  for (const std::string& file : files) {
    const std::optional<std::string> text = readWholeFile(file);
    // The job has just ended.
    if (!text && (errno == ENOENT || errno == ESTALE)) continue;
    if (!text) throw UnreadablePlaces(file, std::string("cannot be read: ") + strerror(errno));
    try {
      add(parse(*text), now);
    } catch (const std::runtime_error& fault) {
      throw UnreadablePlaces(file, fault.what());
    }
  }
  findExited();
}

void JobPlaces::add(NodePlaces node, int64_t now) {
  expect(node.worldSize > 0 && node.worldSize <= kMostRanks,
         "worldSize is 0, or past the limit of 10,000,000");
  expect(worldSize == 0 || worldSize == node.worldSize, "another node has another worldSize");
  expect(isIndex(node.writtenAt, 2 * kLargest) && isIndex(node.period, kLongestPeriod),
         "writtenAt or period is out of range");
  if (worldSize == 0) program = node.program;
  worldSize = node.worldSize;
  indices_.resize(worldSize);
  spawned = node.spawned;
  writtenAt = std::max(writtenAt, node.writtenAt);
  std::vector<int64_t> numbers;
  for (const std::string& signature : node.signatures) {
    const auto [entry, isNew] = signatureIndices_.try_emplace(signature, signatures.size());
    if (isNew) signatures.push_back(signature);
    numbers.push_back(entry->second);
  }
  const int64_t age = std::max<int64_t>(now - node.writtenAt, 0);
  for (Place& read : node.ranks) {
    expect(isIndex(read.rank, indices_.size()), "a rank is not less than worldSize");
    expect(indices_[read.rank] == 0, "a rank has a place already");
    for (const int64_t time : {read.elapsed, read.inMpi, read.recentElapsed, read.recentInMpi,
                               read.held, read.longestHeld, read.endedAt / 2})
      expect(isIndex(time, kLargest), "a time is out of range");
    indices_[read.rank] = static_cast<int32_t>(places_.size());
    RankPlace& place = places_.emplace_back();
    static_cast<Place&>(place) = std::move(read);
    place.isKnown = true;
    place.isLate = place.endedAt == 0 && age > kSlowestWriting + 3 * node.period;
    // A node writes at once when a held rank gets on.
    if (place.endedAt == 0 && !place.isLate && !place.activity.empty()) place.held += age;
    isOver = isOver && (place.endedAt != 0 || place.isLate);
    lastAlive_ = std::max(lastAlive_, place.endedAt != 0 ? place.endedAt : node.writtenAt);
    takeChannels(place);
    renumberSignatures(place, numbers);
  }
}

// Ending a job that hangs may take long, and must not change its diagnosis.
void JobPlaces::findExited() {
  for (RankPlace& place : places_) {
    place.hasExited = place.endedAt != 0 && !place.finalized &&
                      place.endedAt + kEndingNanos <= lastAlive_ &&
                      !(isOver && (place.activity == kInMpi || place.activity == kFinalizing));
  }
}

}  // namespace rankgauge::status
