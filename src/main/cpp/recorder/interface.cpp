#include "recorder/interface.h"

#include <cstdlib>
#include <cstring>

#include "recorder/state.h"

namespace rankgauge::recorder {

void keepCallTree(const signed char* packed, int length) noexcept {
  if (!prepare()) return;
  const Guard guard;
  KeptTree& kept = state->callTree;
  const auto size = static_cast<size_t>(length);
  if (size > kept.capacity) {
    char* larger = state->arena.allocate<char>(2 * size);
    if (larger == nullptr) return;
    kept = {larger, 0, 2 * size};
  }
  memcpy(kept.bytes, packed, size);
  kept.size = size;
}

std::string_view keptCallTree() { return {state->callTree.bytes, state->callTree.size}; }

bool overflowed() {
  const Guard guard;
  return state->overflowed;
}

void setUnseenTeams(bool unseen) {
  if (prepare()) state->hasUnseenTeams = unseen;
}

SharedArena sharedArena() {
  if (!prepare()) return {-1, 0};
  return {state->arena.takeDescriptor(), reinterpret_cast<uint64_t>(state)};
}

}  // namespace rankgauge::recorder
