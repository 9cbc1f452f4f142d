#include "runfile/run_part.h"

#include <algorithm>

#include "environment/names.h"
#include "environment/sources.h"
#include "recorder/fold.h"
#include "recorder/interface.h"
#include "runfile/output_file.h"
#include "runfile/packing.h"

namespace rankgauge {
namespace {

template <class T>
void putAll(std::string& packed, const std::vector<T>& items) {
  putText(packed, {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)});
}

template <class T>
void takeMore(std::string_view& packed, std::vector<T>& items) {
  for (std::string_view all = takeText(packed); !all.empty();) items.push_back(take<T>(all));
}

// foldRanks wants the ranks of a node side by side.
Totals foldByNode(const std::vector<RankRecord>& ranks, const std::vector<int>& nodeOfRank,
                  std::vector<UseInRow> uses) {
  std::vector<int64_t> order(ranks.size());
  for (size_t rank = 0; rank < ranks.size(); ++rank) order[rank] = static_cast<int64_t>(rank);
  std::stable_sort(order.begin(), order.end(),
                   [&](int64_t a, int64_t b) { return nodeOfRank[a] < nodeOfRank[b]; });
  std::vector<RankRecord> records;
  std::vector<int64_t> nodes;
  std::vector<int64_t> rowOfRank(ranks.size());
  for (const int64_t rank : order) {
    rowOfRank[rank] = static_cast<int64_t>(records.size());
    records.push_back(ranks[rank]);
    nodes.push_back(nodeOfRank[rank]);
  }
  for (UseInRow& use : uses) use.row = rowOfRank[use.row];
  std::stable_sort(uses.begin(), uses.end(), [](auto& a, auto& b) { return a.row < b.row; });
  return foldRanks(records.data(), nodes.data(), static_cast<int64_t>(records.size()), uses.data(),
                   static_cast<int64_t>(uses.size()));
}

}  // namespace

RunPart::RunPart(const OwnRecording& own, int64_t rank)
    : program_(programName()), processor_(processorName()), catalog_(own.catalog) {
  ranksOfHost_[hostName()] = {rank};
  for (const auto& [name, record] : own.regions) {
    regions_[name].rows.push_back({rank, record});
    own.listDevices(name, rank, regions_[name].uses);
  }
}

std::string RunPart::pack() const {
  std::string packed;
  putText(packed, program_);
  putText(packed, processor_);
  putText(packed, catalog_.pack());
  put(packed, ranksOfHost_.size());
  for (const auto& [host, ranks] : ranksOfHost_) {
    putText(packed, host);
    putAll(packed, ranks);
  }
  for (const auto& [name, region] : regions_) {
    putText(packed, name);
    putAll(packed, region.rows);
    putAll(packed, region.uses);
  }
  return packed;
}

void RunPart::merge(std::string_view packed) {
  const std::string_view program = takeText(packed);
  const std::string_view processor = takeText(packed);
  if (ranksOfHost_.empty()) {
    program_ = program;
    processor_ = processor;
  }
  catalog_.merge(takeText(packed));
  for (auto hosts = take<size_t>(packed); hosts > 0 && !packed.empty(); --hosts) {
    std::vector<int64_t>& ranks = ranksOfHost_[std::string(takeText(packed))];
    takeMore(packed, ranks);
  }
  while (!packed.empty()) {
    Region& region = regions_[std::string(takeText(packed))];
    takeMore(packed, region.rows);
    takeMore(packed, region.uses);
  }
}

std::vector<int64_t> RunPart::ranks() const {
  std::vector<int64_t> all;
  for (const auto& [host, ranks] : ranksOfHost_) all.insert(all.end(), ranks.begin(), ranks.end());
  std::sort(all.begin(), all.end());
  return all;
}

// Numbers the nodes in the order of their first ranks.
void RunPart::locate(std::vector<std::string>& hosts, std::vector<int>& nodeOfRank) {
  std::vector<const std::string*> hostOfRank(nodeOfRank.size());
  for (const auto& [host, ranks] : ranksOfHost_) {
    for (const int64_t rank : ranks) hostOfRank.at(rank) = &host;
  }
  std::map<const std::string*, int> nodes;
  for (size_t rank = 0; rank < nodeOfRank.size(); ++rank) {
    const std::string* host = hostOfRank[rank];
    const auto [node, isNew] = nodes.emplace(host, nodes.size());
    if (isNew) hosts.push_back(host == nullptr ? "unknown" : *host);
    nodeOfRank[rank] = node->second;
    if (host == nullptr) continue;
    catalog_.addPlace(static_cast<int64_t>(rank), node->second,
                      static_cast<int64_t>(ranksOfHost_[*host].size()));
  }
}

void RunPart::write(FILE* file, FileHeader header, int64_t worldSize) {
  std::vector<std::string> hosts;
  std::vector<int> nodeOfRank(worldSize);
  locate(hosts, nodeOfRank);
  header.program = program_;
  header.processor = processor_;
  RunWriter writer(file, header, hosts, nodeOfRank);
  for (const std::string& name : catalog_.regions()) {
    Region& region = regions_[name];
    std::vector<RankRecord> ranks(worldSize);
    for (const Row& row : region.rows) ranks.at(row.rank) = row.record;
    std::vector<UseInRow>& uses = region.uses;
    std::stable_sort(uses.begin(), uses.end(), [](auto& a, auto& b) { return a.row < b.row; });
    writer.region(name, foldByNode(ranks, nodeOfRank, uses), ranks, uses);
  }
  writer.finish(catalog_);
}

int writeRunAlone(const std::string& path, bool replace) {
  const Paused paused;
  settleGpus(false);
  OwnRecording own = OwnRecording::read();
  OutputFile file(path);
  if (file.error() != 0) return file.error();
  own.addFacts(processFacts(), 0);
  RunPart(own, 0).write(file.stream(), {}, 1);
  return file.commit(replace);
}

}  // namespace rankgauge
