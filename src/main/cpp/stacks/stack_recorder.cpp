#include "stacks/stack_recorder.h"

#include "base/text.h"
#include "recorder/clock.h"

namespace rankgauge {
namespace {

bool isIn(const NativeStack::Frame& frame, const char* library) {
  return frame.at.file != nullptr && startsWith(fileNameOf(frame.at.file->path), library);
}

}  // namespace

StackRecorder::StackRecorder(SampledRank rank, const ProcessMemory& memory)
    : rank_(std::move(rank)),
      memory_(memory),
      code_(static_cast<pid_t>(rank_.facts.process)),
      python_(rank_.facts.python, memory) {}

std::string StackRecorder::cutAtMpi(Frames& frames) const {
  std::string function;
  size_t inMpi = 0;
  for (size_t i = 0; i < frames.size(); ++i) {
    const auto known = rank_.mpiFunctions.find(frames[i].functionStart);
    if (known != rank_.mpiFunctions.end()) function = known->second;
    if (known != rank_.mpiFunctions.end() || isIn(frames[i], "librankgauge_hooks_")) inMpi = i + 1;
  }
  frames.erase(frames.begin(), frames.begin() + static_cast<ptrdiff_t>(inMpi));
  // A Fortran routine may be outside the C function that it calls.
  return inMpi > 0 && function.empty() ? "[MPI]" : function;
}

// Keeps what the innermost Python function has called, without the interpreter's own frames.
void StackRecorder::cutAtPython(Frames& frames) {
  const uint64_t evaluator = rank_.facts.python.evaluator;
  const CodeFile* interpreter = code_.find(evaluator).file;
  const auto isInterpreter = [interpreter](const auto& frame) {
    return frame.at.file == interpreter;
  };
  auto end = std::find_if(frames.begin(), frames.end(), [evaluator](const auto& frame) {
    return frame.functionStart == evaluator;
  });
  // The compiler may have split that function.
  if (end == frames.end()) end = std::find_if(frames.begin(), frames.end(), isInterpreter);
  frames.erase(std::remove_if(frames.begin(), end, isInterpreter), frames.end());
}

int32_t StackRecorder::addPython(const ThreadState& thread, bool isMain, Frames& frames) {
  int32_t node = AddressTree::kRoot;
  if (!python_.knowsVersion()) return node;
  const CodeFile* interpreter = code_.find(rank_.facts.python.evaluator).file;
  // A library's own thread may have its stack just below that of a Python thread.
  if (!isMain && std::none_of(frames.begin(), frames.end(), [interpreter](const auto& frame) {
        return frame.at.file == interpreter;
      }))
    return node;
  const auto all = python_.framesOf(isMain, thread.registers[kStackPointer], monotonicNanos());
  if (all.size() == PythonStacks::kDeepest)
    node = tree_.child(node, AddressTree::kNamed, "[truncated]");
  for (const auto& frame : all)
    node = tree_.child(node, AddressTree::kPython, frame.place, frame.line);
  if (node != AddressTree::kRoot) cutAtPython(frames);
  return node;
}

void StackRecorder::add(const ThreadState* thread, const Sample& sample) {
  int32_t node = AddressTree::kRoot;
  std::string inMpi;
  if (thread != nullptr) {
    NativeStack stack = unwind(*thread, code_, memory_);
    inMpi = cutAtMpi(stack.frames);
    node = addPython(*thread, sample.isMain, stack.frames);
    if (node == AddressTree::kRoot && !stack.isComplete)
      node = tree_.child(node, AddressTree::kNamed, "[truncated]");
    for (auto frame = stack.frames.rbegin(); frame != stack.frames.rend(); ++frame) {
      const CodeFile* file = frame->at.file;
      if (isIn(*frame, "librankgauge_")) continue;
      node = file == nullptr
                 ? tree_.child(node, AddressTree::kNamed, "[unknown]")
                 : tree_.child(node, AddressTree::kNative, file->buildId + "\t" + file->path,
                               static_cast<int64_t>(frame->at.address));
    }
  }
  if (inMpi.empty() && sample.isPolling) inMpi = "[MPI, between polls]";
  if (!inMpi.empty()) node = tree_.child(node, AddressTree::kNamed, inMpi);
  tree_.add(node, sample.nanosOnCpu, sample.isMain);
  if (sample.nanosOffCpu == 0) return;
  if (inMpi.empty()) node = tree_.child(node, AddressTree::kNamed, "[off the CPU]");
  tree_.add(node, sample.nanosOffCpu, sample.isMain);
}

void StackRecorder::addUnsampled(const char* why, int64_t nanos) {
  const std::string frame = std::string("[not sampled: ") + why + "]";
  tree_.add(tree_.child(AddressTree::kRoot, AddressTree::kNamed, frame), nanos, false);
}

}  // namespace rankgauge
