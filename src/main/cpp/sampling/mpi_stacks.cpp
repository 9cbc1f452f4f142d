#include "sampling/mpi_stacks.h"

#include <unwind.h>

#include <algorithm>
#include <mutex>

#include "recorder/interface.h"
#include "sampling/stack_tree.h"
#include "sampling/symbols.h"

namespace rankgauge {

bool samplesStacks;

namespace {

constexpr size_t kDeepest = 512;
constexpr size_t kMaxStacks = 100000;

// A stack is sampled each time a thread's MPI ticks pass another step, and is weighted by the steps
// passed. Steps grow with the time so far, so a short job has samples and a long one pays under 1%.
constexpr int64_t kLeastStep = 1 << 13;
constexpr int64_t kLongestStep = 1 << 22;
constexpr int64_t kStepsSoFar = 256;

// The address of the function's name, and then the return addresses from the innermost.
using Stack = std::vector<uintptr_t>;

// Never destroyed: MPI may be finalized while the process exits.
auto& ticksOfStack = *new std::map<Stack, int64_t>();
std::mutex lock;

_Unwind_Reason_Code addFrame(_Unwind_Context* frame, void* into) {
  Stack& stack = *static_cast<Stack*>(into);
  // Less 1, since a call may be the last instruction of its function.
  if (_Unwind_GetIP(frame) != 0) stack.push_back(_Unwind_GetIP(frame) - 1);
  return stack.size() < kDeepest ? _URC_NO_REASON : _URC_END_OF_STACK;
}

std::vector<std::string> framesOf(const Stack& stack, std::map<uintptr_t, std::string>& names) {
  std::vector<std::string> frames{reinterpret_cast<const char*>(stack[0])};
  for (size_t i = 1; i < stack.size() && frames.back() != "main"; ++i) {
    if (!names[stack[i]].empty()) frames.push_back(names[stack[i]]);
  }
  if (stack.size() == 1 || (stack.size() == kDeepest && frames.back() != "main"))
    frames.emplace_back("[truncated]");
  std::reverse(frames.begin(), frames.end());
  return frames;
}

}  // namespace

// The MPI time that the recorder has measured is divided among the samples.
std::string packMpiStacks(const std::string& reason) {
  const std::lock_guard guard(lock);
  std::map<uintptr_t, std::string> names;
  double ticks = 0;
  for (const auto& [stack, own] : ticksOfStack) {
    std::for_each(stack.begin() + 1, stack.end(), [&names](uintptr_t address) { names[address]; });
    ticks += static_cast<double>(own);
  }
  nameAddresses(names);
  const auto nanos = static_cast<double>(timeOfAllCalls());
  StackTree tree;
  for (const auto& [stack, own] : ticksOfStack) {
    tree.add(framesOf(stack, names),
             static_cast<int64_t>(static_cast<double>(own) / ticks * nanos));
  }
  RegionReading global{};
  recorder::readRegion(kGlobalRegion, global);
  tree.add({"[not sampled: " + reason + "]"},
           std::max<int64_t>(global.rank.elapsedTime - global.rank.mpiTime, 0));
  return tree.pack();
}

void sampleStack(const char* function) {
  ThreadCounters* counters = recorder::ownCounters;
  if (counters == nullptr || counters->enteredAt.get() != 0) return;
  int64_t& ticksGiven = counters->mpiTicksInStacks;
  const int64_t step = std::clamp(ticksGiven / kStepsSoFar, kLeastStep, kLongestStep);
  const int64_t owed = counters->mpiTicks.get() - ticksGiven;
  if (owed < step) return;
  const int64_t ticks = owed - owed % step;
  ticksGiven += ticks;
  Stack stack{reinterpret_cast<uintptr_t>(function)};
  _Unwind_Backtrace(addFrame, &stack);
  const std::lock_guard guard(lock);
  if (ticksOfStack.size() >= kMaxStacks && ticksOfStack.count(stack) == 0) stack.resize(1);
  ticksOfStack[stack] += ticks;
}

}  // namespace rankgauge
