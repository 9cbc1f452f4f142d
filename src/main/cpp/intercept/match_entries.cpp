#include "intercept/match_entries.h"

#include <map>

#include "base/errors.h"
#include "base/packing.h"
#include "intercept/measured_rank.h"
#include "intercept/owned_group.h"
#include "intercept/payload.h"
#include "status/places.h"

namespace rankgauge {
namespace {

using recorder::Communicator;
using recorder::MatchTable;
using recorder::matchTable;

constexpr size_t kMostOrigins = 4096;

// Small enough for any reader of JSON, and never that of the world.
int64_t idOf(std::array<int64_t, 3> origin) {
  std::string bytes;
  put(bytes, origin);
  return static_cast<int64_t>(checksumOf(bytes) >> 12U) + status::kWorldId + 1;
}

// Its id tells only its groups yet.
Communicator describe(MPI_Comm comm) {
  Communicator described{};
  int isInter = 0;
  PMPI_Comm_rank(comm, &described.rank);
  PMPI_Comm_test_inter(comm, &isInter);
  const OwnedGroup world = OwnedGroup::ofWorld();
  const GroupKey own = OwnedGroup(PMPI_Comm_group, comm).keyIn(world);
  const GroupKey remote =
      isInter != 0 ? OwnedGroup(PMPI_Comm_remote_group, comm).keyIn(world) : GroupKey{};
  described.size = own[0];
  described.remoteSize = remote[0];
  described.side = own < remote ? 1 : 0;
  std::string keys;
  put(keys, std::min(own, remote));
  put(keys, std::max(own, remote));
  described.id = static_cast<int64_t>(checksumOf(keys));
  return described;
}

// Not by asking MPI, which may have been built without Fortran's.
void addPredefinedTypes(MatchTable& table) {
  const auto add = [&table](int bytes, std::initializer_list<MPI_Datatype> types) {
    for (MPI_Datatype type : types) table.noteSize(toLong(type), bytes, true);
  };
  add(1, {MPI_BYTE, MPI_PACKED, MPI_CHAR, MPI_SIGNED_CHAR, MPI_UNSIGNED_CHAR, MPI_INT8_T,
          MPI_UINT8_T, MPI_C_BOOL, MPI_CHARACTER});
  add(2, {MPI_SHORT, MPI_UNSIGNED_SHORT, MPI_INT16_T, MPI_UINT16_T});
  add(4, {MPI_INT, MPI_UNSIGNED, MPI_FLOAT, MPI_INT32_T, MPI_UINT32_T, MPI_INTEGER, MPI_REAL,
          MPI_LOGICAL});
  add(8, {MPI_DOUBLE, MPI_LONG, MPI_UNSIGNED_LONG, MPI_LONG_LONG, MPI_UNSIGNED_LONG_LONG,
          MPI_INT64_T, MPI_UINT64_T, MPI_C_FLOAT_COMPLEX, MPI_DOUBLE_PRECISION, MPI_COMPLEX});
  add(16, {MPI_C_DOUBLE_COMPLEX, MPI_DOUBLE_COMPLEX});
#if defined(MPI_REAL8) && defined(MPI_INTEGER8)
  add(8, {MPI_REAL8, MPI_INTEGER8});
#endif
}

}  // namespace

void beginMatching() {
  auto* table = static_cast<MatchTable*>(recorder::allocateInArena(sizeof(MatchTable)));
  if (table == nullptr) return;
  table->nullRequest = toLong(MPI_REQUEST_NULL);
  table->requestBytes = sizeof(MPI_Request);
  addPredefinedTypes(*table);
  matchTable = table;
}

void addWorld() {
  if (matchTable == nullptr) return;
  int level = MPI_THREAD_MULTIPLE;
  PMPI_Query_thread(&level);
  if (level == MPI_THREAD_MULTIPLE) expectThreads();
  Communicator world{status::kWorldId, 0, 0, 0, 0, "MPI_COMM_WORLD", 0, 0, {}, 0, 0, false};
  PMPI_Comm_rank(MPI_COMM_WORLD, &world.rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &world.size);
  const MatchTable::Guard guard(*matchTable);
  matchTable->add(toLong(MPI_COMM_WORLD), world);
  matchTable->add(toLong(MPI_COMM_SELF),
                  {idOf({world.rank}), 0, 1, 0, 0, "MPI_COMM_SELF", 0, 0, {}, 0, 0, false});
}

void expectThreads() {
  if (matchTable != nullptr) matchTable->isConcurrent = true;
}

void addMadeByCollective(MPI_Comm made, MPI_Comm like, const Operation& collective) {
  if (made == MPI_COMM_NULL) return;
  errorOf([&] {
    Communicator added = describe(like);
    const MatchTable::Guard guard(*matchTable);
    const Communicator& parent = matchTable->communicator(collective.comm);
    added.id = idOf({added.id, parent.id, collective.ordinal});
    if (parent.id != 0) matchTable->add(toLong(made), added);
  });
}

void addMadeByMembers(MPI_Comm made, int tag) {
  // Never destroyed: MPI may be finalized while the process exits.
  static auto& timesMade = *new std::map<std::pair<int64_t, int>, int64_t>();
  if (made == MPI_COMM_NULL) return;
  errorOf([&] {
    Communicator added = describe(made);
    const std::pair origin(added.id, tag);
    const MatchTable::Guard guard(*matchTable);
    if (timesMade.size() >= kMostOrigins && timesMade.count(origin) == 0) return;
    added.id = idOf({added.id, ~int64_t{tag}, ++timesMade[origin]});
    matchTable->add(toLong(made), added);
  });
}

void noteName(MPI_Comm comm, const char* name) {
  const MatchTable::Guard guard(*matchTable);
  Communicator& known = matchTable->communicator(toLong(comm));
  if (known.id != 0) snprintf(known.name, sizeof known.name, "%s", name);
}

void noteSize(MPI_Datatype type) {
  matchTable->noteSize(toLong(type), static_cast<int64_t>(sizeOfLiving(type)), false);
}

}  // namespace rankgauge
