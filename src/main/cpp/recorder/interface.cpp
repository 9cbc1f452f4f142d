#include "recorder/interface.h"

#include <cstdlib>
#include <cstring>

#include "recorder/state.h"

namespace rankgauge::recorder {
namespace {

char* callTree;
size_t callTreeBytes;

}  // namespace

void keepCallTree(const signed char* packed, int length) noexcept {
  free(callTree);
  callTree = static_cast<char*>(malloc(length));
  callTreeBytes = callTree == nullptr ? 0 : length;
  if (callTree != nullptr) memcpy(callTree, packed, length);
}

std::string_view keptCallTree() { return {callTree, callTreeBytes}; }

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
