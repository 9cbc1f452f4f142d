#include "mpi/gather_run.h"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <optional>
#include <system_error>

#include "environment/names.h"
#include "environment/sources.h"
#include "mpi/folds.h"
#include "runfile/output_file.h"
#include "runfile/run_writer.h"

namespace rankgauge {
namespace {

void check(int code) {
  if (code != MPI_SUCCESS) throw std::system_error(ECOMM, std::generic_category());
}

int messageSize(const std::string& message) {
  if (message.size() > INT_MAX) throw std::system_error(EMSGSIZE, std::generic_category());
  return static_cast<int>(message.size());
}

// The communication that turns every rank's recording into one run. It calls PMPI, so that no
// profiler takes it for the program's.
class Gathering {
 public:
  explicit Gathering(MPI_Comm comm) : comm_(comm) {
    check(PMPI_Comm_rank(comm, &rank_));
    check(PMPI_Comm_size(comm, &size_));
    check(PMPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node_));
    leader_ = rank_;
    check(PMPI_Bcast(&leader_, 1, MPI_INT, 0, node_));
    check(createNodeFold(&nodeFold_));
    check(createApplicationFold(&applicationFold_));
    nodeType_ = opaqueType(sizeof(NodeRecord));
    totalsType_ = opaqueType(sizeof(Totals));
  }

  ~Gathering() {
    PMPI_Type_free(&totalsType_);
    PMPI_Type_free(&nodeType_);
    PMPI_Op_free(&applicationFold_);
    PMPI_Op_free(&nodeFold_);
    PMPI_Comm_free(&node_);
  }

  Gathering(const Gathering&) = delete;
  Gathering& operator=(const Gathering&) = delete;

  bool isRoot() const { return rank_ == 0; }

  int fromRoot(int value) const {
    check(PMPI_Bcast(&value, 1, MPI_INT, 0, comm_));
    return value;
  }

  // Empty except on the root.
  template <class T>
  std::vector<T> atRoot(const T& own) const {
    std::vector<T> all(isRoot() ? size_ : 0);
    check(PMPI_Gather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, 0, comm_));
    return all;
  }

  // On the root, numbers the nodes in the order of their first ranks.
  void locate(std::vector<std::string>& hosts, std::vector<int>& nodeOfRank) const {
    struct Place {
      size_t leader;
      char host[HOST_NAME_MAX + 1];
    } own{static_cast<size_t>(leader_), {}};
    hostName().copy(own.host, HOST_NAME_MAX);
    for (const Place& place : atRoot(own)) {
      const bool leads = place.leader == nodeOfRank.size();
      nodeOfRank.push_back(leads ? static_cast<int>(hosts.size()) : nodeOfRank[place.leader]);
      if (leads) hosts.emplace_back(place.host);
    }
  }

  void addFacts(OwnRecording& own) const {
    const int leads = rank_ == leader_ ? 1 : 0;
    int nodesSoFar = 0;
    int ranksOnNode = 0;
    check(PMPI_Scan(&leads, &nodesSoFar, 1, MPI_INT, MPI_SUM, comm_));
    check(PMPI_Bcast(&nodesSoFar, 1, MPI_INT, 0, node_));
    check(PMPI_Comm_size(node_, &ranksOnNode));
    own.addFacts(rankFacts(), rank_);
    own.catalog.addPlace(rank_, nodesSoFar - 1, ranksOnNode);
  }

  // Merges up a binary tree, so that no rank holds more than the distinct names and three messages.
  void mergeAtRoot(Catalog& catalog) const {
    const int64_t firstChild = 2 * int64_t{rank_} + 1;
    for (int64_t child = firstChild; child <= firstChild + 1 && child < size_; ++child) {
      MPI_Status status;
      check(PMPI_Probe(static_cast<int>(child), 0, comm_, &status));
      std::string packed(receivedBytes(status), '\0');
      check(PMPI_Recv(packed.data(), messageSize(packed), MPI_BYTE, status.MPI_SOURCE, 0, comm_,
                      MPI_STATUS_IGNORE));
      catalog.merge(packed);
    }
    if (isRoot()) return;
    const std::string packed = catalog.pack();
    check(PMPI_Send(packed.data(), messageSize(packed), MPI_BYTE, (rank_ - 1) / 2, 0, comm_));
  }

  std::vector<std::string> regionsOfRoot(const Catalog& catalog) const {
    Catalog names;
    for (const std::string& name : catalog.regions()) names.addRegion(name);
    std::string packed = names.pack();
    packed.resize(fromRoot(messageSize(packed)));
    check(PMPI_Bcast(packed.data(), messageSize(packed), MPI_BYTE, 0, comm_));
    Catalog all;
    all.merge(packed);
    return all.regions();
  }

  int mostOfAll(int own) const {
    int most = 0;
    check(PMPI_Allreduce(&own, &most, 1, MPI_INT, MPI_MAX, comm_));
    return most;
  }

  // Every rank sends as many slots as the one with the most devices needs.
  std::vector<UseInRow> devicesAtRoot(std::vector<DeviceRecord> own, int slots) const {
    std::vector<UseInRow> uses;
    if (slots == 0) return uses;
    own.resize(slots);
    std::vector<DeviceRecord> all(isRoot() ? own.size() * size_ : 0);
    const auto bytes = static_cast<int>(own.size() * sizeof(DeviceRecord));
    check(PMPI_Gather(own.data(), bytes, MPI_BYTE, all.data(), bytes, MPI_BYTE, 0, comm_));
    for (size_t slot = 0; slot < all.size(); ++slot) {
      if (all[slot].numRanks > 0) uses.push_back({static_cast<int64_t>(slot / slots), all[slot]});
    }
    return uses;
  }

  Totals foldAtRoot(const RankRecord& own, const std::vector<DeviceRecord>& devices) const {
    int64_t elapsed = 0;
    check(PMPI_Allreduce(&own.elapsedTime, &elapsed, 1, MPI_INT64_T, MPI_MAX, comm_));
    NodeRecord seeded{};
    NodeRecord node{};
    seeded.totals = seed(own, elapsed);
    for (const DeviceRecord& device : devices) addDevice(seeded, device);
    check(PMPI_Reduce(&seeded, &node, 1, nodeType_, nodeFold_, 0, node_));
    const Totals contribution = rank_ == leader_ ? closeNode(node) : Totals{};
    Totals all{};
    check(PMPI_Reduce(&contribution, &all, 1, totalsType_, applicationFold_, 0, comm_));
    return all;
  }

 private:
  static MPI_Datatype opaqueType(int bytes) {
    MPI_Datatype type = MPI_DATATYPE_NULL;
    check(PMPI_Type_contiguous(bytes / 8, MPI_INT64_T, &type));
    check(PMPI_Type_commit(&type));
    return type;
  }

  MPI_Comm comm_;
  MPI_Comm node_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 0;
  int leader_ = 0;
  MPI_Op nodeFold_ = MPI_OP_NULL;
  MPI_Op applicationFold_ = MPI_OP_NULL;
  MPI_Datatype nodeType_ = MPI_DATATYPE_NULL;
  MPI_Datatype totalsType_ = MPI_DATATYPE_NULL;
};

int gatherAndWrite(OwnRecording& own, MPI_Comm comm, const std::string& path, bool replace) {
  const Gathering gathering(comm);
  std::optional<OutputFile> file;
  if (gathering.isRoot()) file.emplace(path);
  if (const int error = gathering.fromRoot(file ? file->error() : 0)) return error;

  std::vector<std::string> hosts;
  std::vector<int> nodeOfRank;
  gathering.locate(hosts, nodeOfRank);
  gathering.addFacts(own);
  gathering.mergeAtRoot(own.catalog);
  std::optional<RunWriter> writer;
  if (file)
    writer.emplace(file->stream(), FileHeader{programName(), processorName(), ""}, hosts,
                   nodeOfRank);
  size_t mostDevices = 0;
  for (const auto& region : own.devices) mostDevices = std::max(mostDevices, region.second.size());
  const int slots = gathering.mostOfAll(static_cast<int>(mostDevices));
  // One region at a time, so that the root holds one record per rank.
  for (const std::string& name : gathering.regionsOfRoot(own.catalog)) {
    const RankRecord& record = own.regions[name];
    const std::vector<DeviceRecord>& devices = own.devices[name];
    const Totals totals = gathering.foldAtRoot(record, devices);
    const std::vector<RankRecord> ranks = gathering.atRoot(record);
    const std::vector<UseInRow> uses = gathering.devicesAtRoot(devices, slots);
    if (writer) writer->region(name, totals, ranks, uses);
  }
  if (writer) writer->finish(own.catalog);
  return gathering.fromRoot(file ? file->commit(replace) : 0);
}

}  // namespace

bool mergeAtRoot(Catalog& catalog, MPI_Comm comm) {
  try {
    const Gathering gathering(comm);
    gathering.mergeAtRoot(catalog);
    return gathering.isRoot();
  } catch (const std::exception&) {
    return false;
  }
}

int writeRun(OwnRecording& own, MPI_Comm comm, const std::string& path, bool replace) {
  try {
    return gatherAndWrite(own, comm, path, replace);
  } catch (const std::system_error& failure) {
    return failure.code().value();
  } catch (const std::exception&) {
    return ENOMEM;
  }
}

}  // namespace rankgauge
