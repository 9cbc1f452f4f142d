#include "recorder/match_table.h"

#include <cstring>

namespace rankgauge::recorder {
namespace {

template <class Entry>
void unlink(uint16_t& head, Entry* entries, int index) {
  uint16_t* link = &head;
  while (*link != 0 && *link != index) link = &entries[*link].next;
  if (*link != 0) *link = entries[index].next;
}

// 0 if there is none left.
template <class Entry, int kEntries>
int takeEntry(Entry (&entries)[kEntries], uint16_t& firstFree, int32_t& last) {
  if (firstFree != 0) return std::exchange(firstFree, entries[firstFree].next);
  return last + 1 < kEntries ? ++last : 0;
}

}  // namespace

MatchTable* matchTable;

void MatchTable::add(int64_t handle, const Communicator& made) {
  retire(handle);
  const int index = takeEntry(communicators, freeCommunicator_, lastCommunicator);
  if (index == 0) return;
  Communicator& added = communicators[index];
  added = {};
  memcpy(&added, &made, offsetof(Communicator, handle));
  added.handle = handle;
  added.next = std::exchange(communicatorHeads_[hashOf(handle) % kCommunicators], index);
}

void MatchTable::retire(int64_t handle) {
  const int index = indexOf(handle);
  if (index == 0) return;
  unlink(communicatorHeads_[hashOf(handle) % kCommunicators], communicators, index);
  for (int at = communicators[index].firstChannel; at != 0; at = channels[at].nextOfComm)
    unlink(headOf(handle, channels[at].key), channels, at);
  communicators[index].handle = 0;
  release(std::exchange(retired_[nextRetired_++ % kRetired], index));
}

void MatchTable::release(int index) {
  if (index == 0) return;
  for (int at = communicators[index].firstChannel; at != 0; at = channels[at].nextOfComm) {
    channels[at].comm = 0;
    channels[at].next = std::exchange(freeChannel_, at);
  }
  communicators[index].id = 0;
  communicators[index].next = std::exchange(freeCommunicator_, index);
}

Channel& MatchTable::findOrAddChannel(const Operation& message, uint64_t key) {
  for (int index = headOf(message.comm, key); index != 0; index = channels[index].next) {
    if (channels[index].key == key && channels[index].comm == message.comm) return channels[index];
  }
  const int owner = indexOf(message.comm);
  const int index = owner == 0 ? 0 : takeEntry(channels, freeChannel_, lastChannel);
  if (index == 0) {
    communicators[owner].isInexact = true;
    return channels[0];
  }
  Channel& added = channels[index];
  added = {message.comm, key, 0, 0, 0, message.tag, 0, 0, 0, static_cast<uint16_t>(owner)};
  added.next = std::exchange(headOf(message.comm, key), index);
  added.nextOfComm = std::exchange(communicators[owner].firstChannel, index);
  return added;
}

void MatchTable::countSender(Operation wildcard, int32_t source, int32_t tag) {
  Channel& open = channelOf(wildcard);
  // A communicator that has been freed meanwhile may have left its handle to another.
  if (open.count == 0) return;
  --open.count;
  wildcard.rank = source;
  wildcard.tag = tag;
  if (source >= 0) countMessage(wildcard);
}

void MatchTable::complete(int64_t request, int32_t source, int32_t tag) {
  StartedOperation& entry = entryOf(request);
  if (entry.request != request || !std::exchange(entry.lacksSender, false)) return;
  --openWildcards;
  countSender(entry.operation, source, tag);
  entry.operation.ordinal = 0;
}

// It may fail, so readers take it for both.
void MatchTable::cancel(int64_t request) {
  StartedOperation& entry = entryOf(request);
  if (entry.request != request) isInexact = true;
  if (entry.request != request || !entry.operation.isMessage()) return;
  if (!entry.lacksSender) ++channelOf(entry.operation).cancelled;
  entry.operation.ordinal = -1;
}

}  // namespace rankgauge::recorder
