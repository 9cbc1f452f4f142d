#include "recorder/names.h"

#include <cstring>

namespace rankgauge {
namespace {

const char* keep(Arena& arena, std::string_view text) {
  char* copy = arena.allocate<char>(text.size() + 1);
  if (copy != nullptr) std::copy(text.begin(), text.end(), copy);
  return copy;
}

size_t bucketOf(std::string_view name) {
  size_t hash = 0;
  for (const char letter : name) hash = hash * 31 + static_cast<unsigned char>(letter);
  return hash % State::kNameBuckets;
}

}  // namespace

int findOrAddRegion(State& target, std::string_view name) {
  Region*& bucket = target.regionsByName[bucketOf(name)];
  for (const Region* region = bucket; region != nullptr; region = region->nextWithSameHash) {
    if (name == std::string_view(region->name, region->nameLength)) return region->id;
  }
  if (target.regionCount == CallKey::kMaxRegions) return -1;
  const char* kept = keep(target.arena, name);
  auto* region = target.arena.allocate<Region>();
  if (kept == nullptr || region == nullptr) return -1;
  region->id = target.regionCount++;
  region->name = kept;
  region->nameLength = name.size();
  region->nextWithSameHash = bucket;
  bucket = region;
  target.regions[region->id] = region;
  return region->id;
}

int recorder::functionId(const char* name) {
  if (!prepare()) return 0;
  const Guard guard;
  for (int id = 0; id < state->functionCount; ++id) {
    if (strcmp(state->functions[id], name) == 0) return id;
  }
  if (state->functionCount == ThreadCounters::kMaxFunctions) return 0;
  const char* kept = keep(state->arena, name);
  if (kept == nullptr) return 0;
  state->functions[state->functionCount] = kept;
  return state->functionCount++;
}

int recorder::regionId(std::string_view name) {
  if (!prepare()) return -1;
  const Guard guard;
  return findOrAddRegion(*state, name);
}

int recorder::regionCount() {
  if (!prepare()) return 0;
  const Guard guard;
  return state->regionCount;
}

std::string_view recorder::regionName(int id) {
  return {state->regions[id]->name, state->regions[id]->nameLength};
}

}  // namespace rankgauge
