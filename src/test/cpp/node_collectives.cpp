// Runs the shared collectives on threads, as on a node with eight ranks to a cache and four caches
// to a NUMA node. It checks their results to the bit, and prints what each small call touches.
// The collectives are compiled with -fsanitize=thread, whose calls for each access end here.
#include <sched.h>
#include <sys/mman.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>

#include "abi/predefined.h"
#include "collectives/places.h"
#include "collectives/reductions.h"
#include "collectives/within_node.h"

using namespace rankgauge;
using namespace rankgauge::collectives;

namespace {

struct Lines {
  std::set<int64_t> read;
  std::set<int64_t> written;
};

struct Counts {
  size_t mostRead;
  size_t mostWritten;
  // Of lines that hold data, by all ranks together.
  size_t readFromOtherMemory;
};

char* shared;
std::vector<Place> places;
thread_local Lines* lines;
std::mutex countsLock;
std::map<std::string, Counts> counts;

int size() { return static_cast<int>(places.size()); }

void note(const volatile void* address, size_t bytes, bool writes) {
  const int64_t from = reinterpret_cast<int64_t>(address) - reinterpret_cast<int64_t>(shared);
  if (lines == nullptr || from < 0 || from >= size() * SharedSegment::bytesOfRank()) return;
  for (int64_t at = from; at < from + static_cast<int64_t>(bytes); at = (at | 63) + 1)
    (writes ? lines->written : lines->read).insert(at / 64);
}

// Of very different sizes, so that another order of adding shows.
double valueOf(int rank, int64_t index) {
  return std::exp(static_cast<double>((int64_t{rank} * 37 + index * 11) % 53) / 1.7);
}

double sumOf(int first, int span, int64_t index) {
  if (span == 1) return valueOf(first, index);
  double sum = sumOf(first, span / 4, index);
  for (int rank = first + span / 4; rank < std::min(first + span, size()); rank += span / 4)
    sum += sumOf(rank, span / 4, index);
  return sum;
}

class Rank {
 public:
  explicit Rank(int rank) : rank_(rank) { segment_.attach(shared, rank, places, 0, sched_yield); }

  void callAll(int64_t count, int root, bool counting) {
    counting_ = counting;
    const int64_t bytes = count * 8;
    const Operator sum = operatorOf(TYPE_DOUBLE, OP_SUM);
    const auto sums = [](int64_t i) { return sumOf(0, 1024, i); };
    fill(count);
    call("barrier", 0, sums, [&] { barrier(segment_); });
    call("allreduce", count, sums, [&] { allReduce(segment_, sent(), result(), bytes, sum); });
    result_ = sent_;
    call("allreduce", count, sums, [&] { allReduce(segment_, result(), result(), bytes, sum); });
    result_ = sent_;
    call("reduce", rank_ == root ? count : 0, sums,
         [&] { reduce(segment_, result(), result(), bytes, sum, root); });
    result_ = sent_;
    call(
        "broadcast", count, [&](int64_t i) { return valueOf(root, i); },
        [&] { broadcast(segment_, result(), bytes, root); });
    callWithBlocks(std::min<int64_t>(count, 20000 / size()));
  }

 private:
  void callWithBlocks(int64_t count) {
    const int64_t bytes = count * 8;
    const std::vector<int64_t> sizes(size(), bytes);
    std::vector<int64_t> offsets(size());
    for (int rank = 0; rank < size(); ++rank) offsets[rank] = rank * bytes;
    fill(count * size());
    call(
        "allgather", count * size(),
        [&](int64_t i) { return valueOf(static_cast<int>(i / count), i % count); },
        [&] {
          allGather(segment_, sent(), {result(), sizes.data(), offsets.data(), size()});
        });
    call(
        "alltoall", count * size(),
        [&](int64_t i) { return valueOf(static_cast<int>(i / count), rank_ * count + i % count); },
        [&] { allToAll(segment_, sent(), result(), bytes); });
    call(
        "reduce_scatter", count, [&](int64_t i) { return sumOf(0, 1024, rank_ * count + i); },
        [&] { reduceScatter(segment_, sent(), result(), bytes, operatorOf(TYPE_DOUBLE, OP_SUM)); });
  }

  char* sent() { return reinterpret_cast<char*>(sent_.data()); }
  char* result() { return reinterpret_cast<char*>(result_.data()); }

  void fill(int64_t count) {
    sent_.resize(count + 1);
    for (int64_t i = 0; i <= count; ++i) sent_[i] = valueOf(rank_, i);
    result_.assign(count + 1, -1);
  }

  template <class Expected, class Run>
  void call(const char* name, int64_t count, Expected expected, Run run) {
    Lines touched;
    const double beyond = result_[count];
    lines = counting_ ? &touched : nullptr;
    run();
    lines = nullptr;
    bool right = !segment_.isOutOfStep() && result_[count] == beyond;
    // A sum takes long, so of a long result only some are checked.
    for (int64_t i = count - 1; i >= 0; i -= i < 100 ? 1 : 1 + count / 100)
      right = right && result_[i] == expected(i);
    if (!right) {
      printf("wrong: %s of %ld on rank %d of %d\n", name, count, rank_, size());
      fflush(stdout);
      _Exit(1);
    }
    add(name, touched);
  }

  void add(const char* name, const Lines& touched) const {
    const int64_t linesOfRank = SharedSegment::bytesOfRank() / 64;
    const std::lock_guard<std::mutex> guard(countsLock);
    Counts& all = counts[name];
    all.mostRead = std::max(all.mostRead, touched.read.size());
    all.mostWritten = std::max(all.mostWritten, touched.written.size());
    for (const int64_t line : touched.read) {
      if (line % linesOfRank >= 4 && places[line / linesOfRank].memory != places[rank_].memory)
        ++all.readFromOtherMemory;
    }
  }

  int rank_;
  bool counting_ = false;
  SharedSegment segment_;
  std::vector<double> sent_;
  std::vector<double> result_;
};

}  // namespace

#define RANKGAUGE_HOOK(name, symbol, result, parameters) \
  extern "C" result name parameters asm(symbol);         \
  result name parameters
#define RANKGAUGE_ACCESSES(bytes)                                         \
  RANKGAUGE_HOOK(onRead##bytes, "__tsan_read" #bytes, void, (void* at)) { \
    note(at, bytes, false);                                               \
  }                                                                       \
  RANKGAUGE_HOOK(onWrite##bytes, "__tsan_write" #bytes, void, (void* at)) { note(at, bytes, true); }

RANKGAUGE_ACCESSES(1)
RANKGAUGE_ACCESSES(2)
RANKGAUGE_ACCESSES(4)
RANKGAUGE_ACCESSES(8)
RANKGAUGE_ACCESSES(16)
RANKGAUGE_HOOK(onStart, "__tsan_init", void, ()) {}
RANKGAUGE_HOOK(onReadRange, "__tsan_read_range", void, (void* at, size_t bytes)) {
  note(at, bytes, false);
}
RANKGAUGE_HOOK(onWriteRange, "__tsan_write_range", void, (void* at, size_t bytes)) {
  note(at, bytes, true);
}
RANKGAUGE_HOOK(onLoad, "__tsan_atomic64_load", int64_t,
               (const volatile int64_t* at, int /*order*/)) {
  note(at, 8, false);
  return __atomic_load_n(at, __ATOMIC_ACQUIRE);
}
RANKGAUGE_HOOK(onStore, "__tsan_atomic64_store", void, (void* at, int64_t value, int /*order*/)) {
  note(at, 8, true);
  __atomic_store_n(static_cast<int64_t*>(at), value, __ATOMIC_RELEASE);
}
RANKGAUGE_HOOK(onCopy, "__wrap_memcpy", void*, (void* to, const void* from, size_t bytes)) {
  note(from, bytes, false);
  note(to, bytes, true);
  return memmove(to, from, bytes);
}

// "place FOLDER CPU..." prints a place. "blocks RANKS" and "in-turn RANKS" run the collectives,
// with neighbouring ranks on neighbouring cores, or on NUMA nodes in turn.
int main(int count, char** arguments) {
  const std::string mode = count > 2 ? arguments[1] : "";
  if (mode == "place") {
    cpu_set_t cpus{};
    for (int i = 3; i < count; ++i) CPU_SET(std::stoi(arguments[i]), &cpus);
    const Place place = placeOf(cpus, arguments[2]);
    return printf("%d %d\n", place.memory, place.cache) < 0 ? 1 : 0;
  }
  const int ranks = std::stoi(arguments[count - 1]);
  const int domains = (ranks + 31) / 32;
  for (int rank = 0; rank < ranks; ++rank) {
    const int core = mode == "blocks" ? rank : rank % domains * 32 + rank / domains;
    places.push_back({core / 32, core / 8});
  }
  shared = static_cast<char*>(mmap(nullptr, ranks * SharedSegment::bytesOfRank(),
                                   PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  std::vector<std::thread> threads(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    threads[rank] = std::thread([rank, ranks] {
      Rank own(rank);
      for (const int elements : {0, 3, 300, 4096, 9001})
        own.callAll(elements, elements % ranks, false);
      // Once every slot has been used for a small call, the next are as in a long loop.
      for (int round = 0; round < 3; ++round) own.callAll(1, (round * 7 + 1) % ranks, round == 2);
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const auto& [name, all] : counts)
    printf("%s %zu %zu %zu\n", name.c_str(), all.mostRead, all.mostWritten,
           all.readFromOtherMemory);
  return 0;
}
