#include "recorder/interface.h"

#include <cstdlib>
#include <cstring>

#include "recorder/state.h"

namespace rankgauge::recorder {
namespace {

std::string_view callTree;

}  // namespace

void keepCallTree(const signed char* packed, int length) noexcept {
  void* copy = malloc(length);
  if (copy != nullptr)
    callTree = {static_cast<char*>(memcpy(copy, packed, length)), static_cast<size_t>(length)};
}

std::string_view keptCallTree() { return callTree; }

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
