// Tells from a function's name whom it can wait for, and which of its arguments say so.
#pragma once

#include "intercept/shapes.h"
#include "recorder/thread_counters.h"

namespace rankgauge {

enum class Awaits {
  kNothing,
  kRanks,  // Those at `to` and `from`.
  kMembers,
  kNeighbors,
  kWindow,
  kFile,
  kAllRanks,
  // It completes requests: its only one, any one, some, or all.
  kOne,
  kAny,
  kSome,
  kAll,
};

constexpr int kAbsent = -1;
constexpr int kLast = -2;

// The numbers are positions among the arguments.
struct Role {
  Awaits awaits = Awaits::kNothing;
  // Of the communicator, the window or the file.
  int object = kAbsent;
  int to = kAbsent;
  int from = kAbsent;
  // For a poll, of the result that is 0 if it fails.
  int flag = kAbsent;
  // It does not wait itself, and its last argument gets a request that does.
  bool makesRequest = false;
  bool movesMessages = true;
  bool isQuery = false;
  bool accessesFile = false;
  // A communicator or a datatype, which its first argument points to.
  bool frees = false;

  constexpr bool polls() const { return flag != kAbsent; }
  constexpr CallKind kind() const {
    return polls() ? CallKind::kPoll : isQuery ? CallKind::kQuery : CallKind::kOrdinary;
  }
  constexpr bool completes() const { return awaits >= Awaits::kOne; }
};

struct NamedRole {
  // Separated and ended by spaces.
  std::string_view names;
  Role role;
};

constexpr Role pollAt(int flag, Role role) {
  role.flag = flag;
  return role;
}

constexpr Role withRequest(Role role) {
  role.makesRequest = true;
  return role;
}

constexpr Role withoutMessages(Role role) {
  role.movesMessages = false;
  return role;
}

constexpr Role asQuery(Role role) {
  role.isQuery = true;
  return role;
}

constexpr Role freeing(Role role) {
  role.frees = true;
  return withoutMessages(role);
}

constexpr Role kSends{Awaits::kRanks, 5, 3};
constexpr Role kReceives{Awaits::kRanks, 5, kAbsent, 3};
constexpr Role kProbes{Awaits::kRanks, 2, kAbsent, 0};
constexpr Role kExchanges{Awaits::kRanks, 10, 3, 8};
constexpr Role kReplaces{Awaits::kRanks, 7, 3, 5};

inline constexpr NamedRole kRoles[] = {
    {" Send Bsend Ssend Rsend ", kSends},
    {" Isend Ibsend Issend Irsend Send_init Bsend_init Ssend_init Rsend_init ",
     withRequest(kSends)},
    {" Recv ", kReceives},
    {" Irecv Recv_init ", withRequest(kReceives)},
    {" Sendrecv ", kExchanges},
    {" Isendrecv ", withRequest(kExchanges)},
    {" Sendrecv_replace ", kReplaces},
    {" Isendrecv_replace ", withRequest(kReplaces)},
    {" Probe Mprobe ", kProbes},
    {" Iprobe Improbe ", pollAt(3, kProbes)},
    {" Mrecv Start Startall ", {}},
    {" Imrecv ", withRequest({})},
    {" Wait ", {Awaits::kOne}},
    {" Test Request_get_status ", pollAt(1, {Awaits::kOne})},
    {" Waitany ", {Awaits::kAny}},
    {" Testany ", pollAt(3, {Awaits::kAny})},
    {" Waitsome ", {Awaits::kSome}},
    {" Testsome ", pollAt(2, {Awaits::kSome})},
    {" Waitall ", {Awaits::kAll}},
    {" Testall ", pollAt(2, {Awaits::kAll})},
    {" Put Get Accumulate Get_accumulate Fetch_and_op Compare_and_swap Win_fence Win_start "
     "Win_complete Win_wait Win_lock Win_lock_all Win_unlock Win_unlock_all Win_flush "
     "Win_flush_all Win_flush_local Win_flush_local_all ",
     {Awaits::kWindow, kLast}},
    {" Win_test ", pollAt(1, {Awaits::kWindow, 0})},
    {" Rput Rget Raccumulate Rget_accumulate ", withRequest({Awaits::kAllRanks})},
    {" Psend_init ", withRequest({Awaits::kRanks, 6, 4})},
    {" Precv_init ", withRequest({Awaits::kRanks, 6, kAbsent, 4})},
    {" Parrived ", pollAt(2, {Awaits::kAllRanks})},
    {" Comm_idup Comm_idup_with_info ", withRequest({Awaits::kAllRanks})},
    {" File_iread_all File_iwrite_all File_iread_at_all File_iwrite_at_all ",
     withoutMessages(withRequest({Awaits::kAllRanks}))},
    {" Comm_free ", freeing({})},
    {" Type_free ", freeing(asQuery({}))},
    {" Comm_disconnect ", freeing({Awaits::kAllRanks})},
    {" Grequest_start ", withoutMessages(withRequest({}))},
    {" Comm_dup Comm_dup_with_info Comm_split Comm_split_type Comm_create Comm_create_group "
     "Cart_create Cart_sub Graph_create Dist_graph_create Dist_graph_create_adjacent "
     "Intercomm_merge File_open ",
     withoutMessages({Awaits::kMembers, 0})},
    {" Win_create_dynamic ", withoutMessages({Awaits::kMembers, 1})},
    {" Win_allocate Win_allocate_shared ", withoutMessages({Awaits::kMembers, 3})},
    {" Win_create ", withoutMessages({Awaits::kMembers, 4})},
    {" Intercomm_create Win_free File_close ", withoutMessages({Awaits::kAllRanks})},
    {" File_set_view File_set_size File_preallocate File_sync File_read_all File_write_all "
     "File_read_at_all File_write_at_all File_read_ordered File_write_ordered ",
     withoutMessages({Awaits::kFile, 0})},
};

// The beginnings of the names of calls that are local, and brief.
inline constexpr std::string_view kQueries[] = {
    "Comm_rank",      "Comm_size",   "Comm_get_",   "Comm_remote_", "Comm_test_inter",
    "Comm_compare",   "Comm_group",  "Cart_rank",   "Cart_coords",  "Cart_shift",
    "Cart_get",       "Cartdim_get", "Topo_test",   "Get_count",    "Get_elements",
    "Get_address",    "Group_",      "Type_",       "Status_",      "Test_cancelled",
    "Pack",           "Unpack",      "Initialized", "Finalized",    "Query_thread",
    "Is_thread_main", "Attr_get",    "Info_",       "Op_"};

constexpr bool isListed(std::string_view name, std::string_view names) {
  for (size_t at = names.find(name); at != std::string_view::npos; at = names.find(name, at + 1)) {
    if (names[at - 1] == ' ' && names[at + name.size()] == ' ') return true;
  }
  return false;
}

constexpr Role roleWithoutFile(std::string_view function) {
  const std::string_view name = withoutEnd(function.substr(std::string_view("MPI_").size()), "_c");
  const Signature signature = signatureOf(function);
  if (signature.shape >= Shape::kBarrier) {
    Role role{signature.neighbors ? Awaits::kNeighbors : Awaits::kMembers,
              static_cast<int>(commIndex(signature.shape, hasRoot(function, signature.shape)))};
    role.makesRequest = signature.persistent || startsWith(name, "I");
    return role;
  }
  for (const NamedRole& known : kRoles) {
    if (isListed(name, known.names)) return known.role;
  }
  if (startsWith(name, "File_") && (endsWith(name, "_begin") || endsWith(name, "_end")))
    return withoutMessages({Awaits::kFile, 0});
  Role role = withoutMessages(startsWith(name, "File_i") ? withRequest({}) : Role{});
  for (const std::string_view start : kQueries)
    role.isQuery = role.isQuery || startsWith(name, start);
  return role;
}

constexpr Role roleOf(std::string_view function) {
  Role role = roleWithoutFile(function);
  role.accessesFile = startsWith(function, "MPI_File_");
  return role;
}

}  // namespace rankgauge
