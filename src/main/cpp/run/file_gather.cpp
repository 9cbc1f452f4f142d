#include "run/file_gather.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "base/errors.h"
#include "base/files.h"
#include "base/output_file.h"
#include "base/text.h"
#include "environment/names.h"
#include "environment/probe_folder.h"
#include "run/rank_entries.h"
#include "run/run_part.h"
#include "sampling/stack_tree.h"

namespace rankgauge {
namespace {

// A node's files: the log of joins and leaves, the parts and call trees that its ranks have
// appended, and their merged part.
constexpr const char* kRunning = "running/";
constexpr const char* kEnded = "ended-";
constexpr const char* kRanks = "ranks-";
constexpr const char* kTrees = "trees-";
constexpr const char* kMerged = "merged-";

constexpr const char* kClock = "clock";

constexpr char kJoins = '+';
constexpr char kLeaves = '-';

void makeFolder(const std::string& path) {
  require(mkdir(path.c_str(), 0777) == 0 || errno == EEXIST);
}

std::string contentOf(const std::string& path) {
  std::optional<std::string> bytes = readWholeFile(path);
  require(bytes.has_value());
  return std::move(bytes).value_or("");
}

// Returns the file's size just after the write. A single write is atomic even on NFS, as long as
// all writers are on one node.
size_t append(const std::string& path, std::string_view bytes, int create = O_CREAT) {
  const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | create, 0666);
  require(file >= 0);
  ssize_t written = write(file, bytes.data(), bytes.size());
  const bool whole = written == static_cast<ssize_t>(bytes.size());
  // A short write sets no errno, but the next write does.
  if (!whole && written >= 0) written = write(file, "", 1);
  const int error = whole ? 0 : written < 0 ? errno : EIO;
  const off_t size = lseek(file, 0, SEEK_CUR);
  require(close(file) == 0);
  check(error);
  return size;
}

void warnOfMissingRanks(const JobHeader& job) {
  if (static_cast<int64_t>(job.ranks.size()) == job.worldSize) return;
  Ranges missing;
  for (int64_t rank = 0; rank < job.worldSize; ++rank) {
    if (job.ranks.count(rank) == 0) missing.add(rank);
  }
  fprintf(stderr, "rankgauge: some ranks ran without the probe, and are not in the run: %s\n",
          missing.text().c_str());
}

}  // namespace

FileGather::FileGather(Job job) : job_(std::move(job)), path_(job_.runFolder + "/.job-" + job_.id) {
  node_ = std::to_string(nodeId());
}

void FileGather::join() const {
  for (const std::string& folder : {job_.runFolder, path_, path_ + "/" + kRunning}) {
    makeFolder(folder);
  }
  if (append(ofNode(kRunning), {&kJoins, 1}) == 1) leaveMark(kStartedMark);
}

void FileGather::leave(const std::string& part, const std::string& tree) const {
  // If the user has removed the folder, ranks that left before must not take that for success.
  makeFolder(job_.runFolder);
  makeFolder(path_);
  append(ofNode(kRanks), asEntry(job_.rank, part));
  if (!tree.empty()) append(ofNode(kTrees), asEntry(job_.rank, tree));
  leave();
}

void FileGather::leave() const {
  if (!isLastOfNode()) return;
  mergeNode();
  // Not unlink: on NFS, a file that another rank has yet to close would stay in the folder.
  require(rename(ofNode(kRunning).c_str(), ofNode(kEnded).c_str()) == 0);
  if (rmdir((path_ + "/" + kRunning).c_str()) != 0) return;
  writeRun();
  remove();
}

bool FileGather::isLastOfNode() const {
  const size_t length = append(ofNode(kRunning), {&kLeaves, 1}, 0);
  // It is gone if a later rank has been the last meanwhile.
  const std::string marks = readWholeFile(ofNode(kRunning)).value_or("");
  return marks.size() == length &&
         2 * static_cast<size_t>(std::count(marks.begin(), marks.end(), kJoins)) == length;
}

void FileGather::mergeNode() const {
  if (access(ofNode(kRanks).c_str(), F_OK) != 0) return;
  const std::string file = contentOf(ofNode(kRanks));
  std::map<int64_t, std::string_view> parts;
  forEachEntry(file, [&](int64_t rank, std::string_view part) { parts[rank] = part; });
  RunPart node;
  for (const auto& [rank, part] : parts) node.merge(part);
  // Named so that the nodes sort by their first ranks.
  char first[24];
  snprintf(first, sizeof first, "%010lld", static_cast<long long>(parts.begin()->first));
  append(path_ + "/" + kMerged + first, node.snapshot());
  unlink(ofNode(kRanks).c_str());
}

void FileGather::writeRun() const {
  RunPart all;
  for (const std::string& name : entriesOf(path_, kMerged)) {
    all.merge(contentOf(path_ + "/" + name));
  }
  if (all.job.ranks.empty()) return;
  warnOfMissingRanks(all.job);
  all.job.id = job_.id;
  all.job.profiled = !job_.spawned && !entriesOf(path_, kTrees).empty();
  OutputFile file(runFileIn(job_.runFolder, job_.spawned));
  all.writeRun(file.stream());
  require(fflush(file.stream()) == 0);
  if (!job_.spawned) renameEarlierRun(job_.runFolder);
  try {
    if (all.job.profiled) writeStacks();
  } catch (const std::exception& failure) {
    fprintf(stderr, "rankgauge: cannot write the profile: %s\n", failure.what());
  }
  file.commit(false);
}

// For each rank in turn, a length and its tree. Only one node's trees are in memory at a time.
void FileGather::writeStacks() const {
  struct Place {
    size_t node;
    size_t offset;
    size_t length;
  };
  const std::vector<std::string> nodes = entriesOf(path_, kTrees);
  std::vector<Place> places(job_.size);
  for (size_t node = 0; node < nodes.size(); ++node) {
    const std::string trees = contentOf(path_ + "/" + nodes[node]);
    forEachEntry(trees, [&](int64_t rank, std::string_view tree) {
      places.at(rank) = {node, static_cast<size_t>(tree.data() - trees.data()), tree.size()};
    });
  }
  OutputFile file(job_.runFolder + "/stacks.bin");
  for (const Place& place : places) {
    std::string tree = place.length == 0 ? StackTree().pack() : std::string(place.length, '\0');
    if (place.length > 0) {
      const int trees = open((path_ + "/" + nodes[place.node]).c_str(), O_RDONLY | O_CLOEXEC);
      const ssize_t got = pread(trees, tree.data(), tree.size(), static_cast<off_t>(place.offset));
      close(trees);
      check(got == static_cast<ssize_t>(tree.size()) ? 0 : EIO);
    }
    const auto length = static_cast<int32_t>(tree.size());
    fwrite(&length, sizeof length, 1, file.stream());
    fwrite(tree.data(), 1, tree.size(), file.stream());
  }
  file.commit(false);
}

void FileGather::remove() const {
  // Rename first, so that isDone sees the folder vanish atomically.
  const std::string old = path_ + ".done/";
  rename(path_.c_str(), old.c_str());
  for (const std::string& name : entriesOf(old)) unlink((old + name).c_str());
  rmdir(old.c_str());
  // Snapshots left by nodes whose ranks have all exited.
  for (const std::string& name : entriesOf(job_.runFolder, "snapshot-" + job_.id + "-")) {
    unlink((job_.runFolder + "/" + name).c_str());
  }
}

bool FileGather::spansNodes() const { return entriesOf(path_ + "/" + kRunning).size() > 1; }

void FileGather::announceClock(const std::string& server) const {
  append(path_ + "/" + kClock, server + "\n");
}

std::string FileGather::announcedClock() const {
  // Listing makes NFS ask its server, where it would remember for a while that a name was missing.
  if (entriesOf(path_, kClock).empty()) return "";
  const std::string line = readWholeFile(path_ + "/" + kClock).value_or("");
  return endsWith(line, "\n") ? line : "";
}

bool FileGather::isDone() const {
  // Opening makes NFS ask its server.
  DIR* folder = opendir(path_.c_str());
  if (folder != nullptr) closedir(folder);
  return folder == nullptr;
}

}  // namespace rankgauge
