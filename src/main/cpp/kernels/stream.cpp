#include <strings.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>
#include <vector>

#include "kernels/kernels.h"
#include "kernels/openmp.h"
#include "kernels/stream_loops.h"

namespace rankgauge::kernels {
namespace {

constexpr int64_t kLine = 64 / sizeof(double);
constexpr int64_t kPage = 4096 / sizeof(double);
constexpr int64_t kHugePageBytes = 2 << 20;

struct InstructionSet {
  const char* name;
  bool supported;
  Loop (*loopOf)(int kernel, bool nonTemporal);
};

const InstructionSet* chosenSet() {
  static const InstructionSet kBestFirst[] = {
#ifdef __x86_64__
      {"avx512", __builtin_cpu_supports("avx512f") != 0, avx512Loop},
      {"avx2", __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"), avx2Loop},
#endif
      {"plain", true, plainLoop}};
  const char* widest = getenv("RANKGAUGE_VECTORS");
  bool allowed = widest == nullptr || *widest == 0;
  for (const InstructionSet& set : kBestFirst) {
    allowed = allowed || strcasecmp(widest, set.name) == 0;
    if (allowed && set.supported) return &set;
  }
  return nullptr;
}

// Small whole numbers, so that every result is exact, with or without a fused multiply-add.
double firstInput(int64_t index) { return static_cast<double>(1 + (index & 1023)); }
double secondInput(int64_t index) { return static_cast<double>(5 + (index >> 3 & 255)); }

// One thread's part of the three arrays. It has its own mapping, so that the pages stay local to
// the thread whatever size is in use.
struct ThreadArrays {
  void* mapping = MAP_FAILED;
  size_t bytes = 0;
  double* result = nullptr;
  double* a = nullptr;
  double* b = nullptr;

  void create(int64_t count) {
    // Equal offsets within a page avoid 4K aliasing between loads and recent stores.
    const int64_t stride = (count + kPage - 1) / kPage * kPage;
    bytes = 3 * stride * sizeof(double) + 2 * kHugePageBytes;
    mapping = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) return;
    madvise(mapping, bytes, MADV_HUGEPAGE);
    const auto start = reinterpret_cast<int64_t>(mapping);
    result = reinterpret_cast<double*>((start + kHugePageBytes - 1) & -kHugePageBytes);
    a = result + stride;
    b = a + stride;
    for (int64_t i = 0; i < count; ++i) {
      result[i] = 0;
      a[i] = firstInput(i);
      b[i] = secondInput(i);
    }
  }
};

using Arrays = std::vector<ThreadArrays>;

// Whole cache lines for each thread but the last that has any.
int64_t largestShare(int64_t elements, int64_t threads) {
  return (elements + threads * kLine - 1) / (threads * kLine) * kLine;
}

template <class Work>
inline void onEachThread(int64_t arrays, int64_t elements, Work work) {
  Arrays& all = *reinterpret_cast<Arrays*>(arrays);
  ThreadArrays* parts = all.data();
  const int threads = static_cast<int>(all.size());
  const int64_t share = largestShare(elements, threads);
#pragma omp parallel num_threads(threads) firstprivate(parts, share, elements, work)
  {
    const int thread = omp_get_thread_num();
    work(parts[thread], std::clamp<int64_t>(elements - thread * share, 0, share));
  }
}

}  // namespace

const char* instructionSet() noexcept {
  return chosenSet() == nullptr ? nullptr : chosenSet()->name;
}

int64_t allocateArrays(int threads, int64_t elements) noexcept {
  auto* parts = new (std::nothrow) Arrays(threads);
  if (parts == nullptr) return 0;
  const auto arrays = reinterpret_cast<int64_t>(parts);
  const int64_t share = largestShare(elements, threads);
  onEachThread(arrays, elements,
               [share](ThreadArrays& part, int64_t /*count*/) { part.create(share); });
  const auto exists = [](const ThreadArrays& part) { return part.result != nullptr; };
  if (std::all_of(parts->begin(), parts->end(), exists)) return arrays;
  freeArrays(arrays);
  return 0;
}

void freeArrays(int64_t arrays) noexcept {
  auto* parts = reinterpret_cast<Arrays*>(arrays);
  for (const ThreadArrays& part : *parts) {
    if (part.mapping != MAP_FAILED) munmap(part.mapping, part.bytes);
  }
  delete parts;
}

void clearResults(int64_t arrays, int64_t elements) noexcept {
  onEachThread(arrays, elements,
               [](const ThreadArrays& part, int64_t count) { std::fill_n(part.result, count, 0); });
}

void runKernel(int64_t arrays, int64_t elements, int kernel, int storeWay,
               int64_t repetitions) noexcept {
  const InstructionSet* set = chosenSet();
  if ((storeWay & NARROWER) != 0 && set->loopOf != plainLoop) ++set;
  const Loop loop = set->loopOf(kernel, (storeWay & NON_TEMPORAL) != 0);
  onEachThread(arrays, elements, [loop, repetitions](const ThreadArrays& part, int64_t count) {
    for (int64_t i = 0; i < repetitions; ++i) loop(part.result, part.a, part.b, count);
  });
}

int64_t countWrongResults(int64_t arrays, int64_t elements, int kernel) noexcept {
  const double firstFactor = kernel == SCALE ? kScalar : 1;
  const double secondFactor = kernel == TRIAD ? kScalar : kernel == ADD ? 1 : 0;
  int64_t right = 0;
  onEachThread(arrays, elements, [&](const ThreadArrays& part, int64_t count) {
    int64_t own = 0;
    for (int64_t i = 0; i < count; ++i) {
      own += part.result[i] == firstFactor * firstInput(i) + secondFactor * secondInput(i) ? 1 : 0;
    }
#pragma omp atomic
    right += own;
  });
  return elements - right;
}

}  // namespace rankgauge::kernels
