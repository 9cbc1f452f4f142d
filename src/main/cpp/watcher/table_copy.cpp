#include "watcher/table_copy.h"

#include <cstring>

namespace rankgauge::watcher {
namespace {

using recorder::Channel;
using recorder::Communicator;
using recorder::MatchTable;

// Further requests of a call count as one whose partner is not known.
constexpr int kMostRequests = 1024;

const status::AwaitedOperation kUnknown{"unknown", -1, -1, -1, 0, -1};

}  // namespace

TableCopy::TableCopy(const ArenaView& arena, const MatchTable* table, bool withCounts,
                     DistinctValues<std::string>& signatures)
    : arena_(arena),
      table_(table),
      withCounts_(withCounts),
      signatures_(signatures),
      copy_(static_cast<MatchTable*>(calloc(1, sizeof(MatchTable))), free) {
  if (copy_ == nullptr) throw std::bad_alloc();
  if (table == nullptr) return;
  MatchTable& copy = *copy_;
  arena.read(table, &copy,
             reinterpret_cast<char*>(copy.communicators) - reinterpret_cast<char*>(&copy));
  copy.lastCommunicator = std::clamp(copy.lastCommunicator, 0, MatchTable::kCommunicators - 1);
  copy.lastChannel = withCounts ? std::clamp(copy.lastChannel, 0, MatchTable::kChannels - 1) : 0;
  arena.read(table->communicators, copy.communicators,
             (copy.lastCommunicator + 1) * sizeof(Communicator));
  arena.read(table->channels, copy.channels, (copy.lastChannel + 1) * sizeof(Channel));
}

int64_t TableCopy::signatureOf(int32_t function, int32_t root) {
  return signatures_.numberOf(arena_.functionName(function) +
                              (root < 0 ? "" : " " + std::to_string(root)));
}

void TableCopy::fillCounts(status::Place& place, size_t mostChannels) {
  const bool hasCounts =
      withCounts_ && !copy_->isInexact && static_cast<size_t>(copy_->lastChannel) <= mostChannels;
  place.communicators.clear();
  place.channels.clear();
  for (int entry = 1; entry <= copy_->lastCommunicator; ++entry) {
    const Communicator& comm = copy_->communicators[entry];
    if (comm.id == 0) continue;
    indices_[entry] = static_cast<int64_t>(place.communicators.size());
    if (comm.handle != 0) entries_[comm.handle] = entry;
    status::Membership& member = place.communicators.emplace_back(
        status::Membership{comm.id,
                           std::string(comm.name, strnlen(comm.name, sizeof comm.name)),
                           comm.rank,
                           comm.size,
                           comm.remoteSize,
                           comm.side,
                           hasCounts && !comm.isInexact,
                           comm.collectives,
                           {}});
    const int64_t known =
        member.counted ? std::clamp<int64_t>(comm.collectives, 0, Communicator::kRecent) : 0;
    for (int64_t before = known - 1; before >= 0; --before) {
      const auto& made = comm.recent[(comm.collectives - before) % Communicator::kRecent];
      member.recent.push_back(signatureOf(made.function, made.root));
    }
  }
  for (int entry = 1; hasCounts && entry <= copy_->lastChannel; ++entry) {
    const Channel& channel = copy_->channels[entry];
    const auto comm = indices_.find(channel.communicator);
    if (channel.comm == 0 || channel.count == 0 || comm == indices_.end()) continue;
    place.channels.insert(
        place.channels.end(),
        {comm->second, channel.isSend(), channel.rank(), channel.latestTag, channel.beforeLatestTag,
         channel.count, channel.cancelled, channel.beforeLatestTag == 0 ? 0 : channel.checksum()});
  }
}

void TableCopy::add(Operation operation, status::HeldCall& call) {
  if (operation.kind == Operation::kNone) return;
  const auto entry = entries_.find(operation.comm);
  if (operation.kind == Operation::kUnknown || operation.ordinal < 0 || entry == entries_.end())
    return call.operations.push_back(kUnknown);
  const bool isCollective = operation.kind == Operation::kCollective;
  // A probe has no ordinal: it waits for the next message.
  call.operations.push_back(
      {isCollective                         ? status::kCollective
       : operation.kind == Operation::kSend ? status::kSend
                                            : status::kReceive,
       indices_[entry->second], operation.rank,
       isCollective ? signatureOf(operation.tag, operation.rank) : operation.tag, operation.ordinal,
       copy_->bytesOf(operation)});
}

void TableCopy::addRequest(int64_t request, status::HeldCall& call) {
  if (request == copy_->nullRequest) return;
  const recorder::StartedOperation& entry = copy_->entryOf(request);
  if (request == 0 || entry.request != request || entry.isBuffered) {
    call.operations.push_back(kUnknown);
  } else if (!entry.operation.isMessage() || entry.operation.ordinal != 0) {
    add(entry.operation, call);
    if (entry.lacksSender && !call.operations.empty())
      call.operations.back().hasLaterReceives = copy_->hasReceiveBehindWildcard || isConcurrent();
  }
}

void TableCopy::fillOperations(const PendingCall& pending, const ProcessMemory& memory,
                               status::HeldCall& call) {
  call.endsWithAny = pending.form == PendingCall::kAnyRequest;
  if (pending.form < PendingCall::kAllRequests) {
    add(pending.operations[0], call);
    if (pending.form == PendingCall::kTwoOperations) add(pending.operations[1], call);
    return;
  }
  if (table_ != nullptr) arena_.read(table_->requests, copy_->requests, sizeof copy_->requests);
  const auto handles = reinterpret_cast<uint64_t>(pending.requests);
  for (int64_t i = 0; i < std::min(pending.requestCount, kMostRequests); ++i) {
    addRequest(copy_->requestBytes == sizeof(int32_t) ? memory.at<int32_t>(handles + 4 * i)
                                                      : memory.at<int64_t>(handles + 8 * i),
               call);
  }
  if (pending.requestCount > kMostRequests) call.operations.push_back(kUnknown);
}

}  // namespace rankgauge::watcher
