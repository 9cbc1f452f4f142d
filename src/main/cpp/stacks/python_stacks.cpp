#include "stacks/python_stacks.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstring>

#include "base/packing.h"
#include "base/text.h"
#include "stacks/python_lines.h"

namespace rankgauge {

// The offsets in CPython's structs on 64-bit Linux, which are fixed within a minor version.
struct PythonStacks::Layout {
  int version;
  // In a thread's state. Where `inCFrame` is not -1, `frame` leads to a struct that has it there.
  int threadId, frame, inCFrame;
  // In a frame. `owner` is 0 where the interpreter has no frames of its own.
  int caller, code, instruction, owner;
  // In a code object. `bytecode` is 0 where `instruction` is an index.
  int name, file, firstLine, lines, bytecode;
  // Where a string's letters begin, if they are ASCII and if not.
  int ascii, wide;
};

namespace {

constexpr PythonStacks::Layout kLayouts[] = {
    {9, 176, 24, -1, 24, 32, 104, 0, 112, 104, 40, 120, 0, 48, 72},
    {10, 176, 24, -1, 24, 32, 96, 0, 112, 104, 40, 120, 0, 48, 72},
    {11, 152, 56, 8, 48, 32, 56, 0, 128, 112, 72, 136, 184, 48, 72},
    {12, 136, 56, 0, 8, 0, 56, 70, 128, 112, 68, 136, 192, 40, 56},
    {13, 152, 72, -1, 8, 0, 56, 70, 128, 112, 68, 136, 200, 40, 56},
    {14, 152, 72, -1, 8, 0, 56, 74, 128, 112, 68, 136, 208, 40, 56},
    {15, 176, 72, -1, 8, 0, 56, 74, 128, 112, 68, 136, 208, 40, 56},
};

// The same in all versions.
constexpr int kLength = 16;
constexpr int kContent = 32;
constexpr uint8_t kOwnedByInterpreter = 3;
constexpr uint64_t kTagBits = 3;

constexpr int kMostThreads = 1024;
constexpr uint64_t kLongestName = 4096;
constexpr uint64_t kLongestTable = 1 << 20;
constexpr size_t kMostCodes = 4096;
// Another code object may take the address of one that was freed.
constexpr int64_t kCachedNanos = 250000000;

template <class T = uint64_t>
T fieldOf(std::string_view object, int offset) {
  object.remove_prefix(offset);
  return take<T>(object);
}

void appendUtf8(std::string& text, uint32_t letter) {
  const unsigned more = letter < 0x80 ? 0 : letter < 0x800 ? 1 : letter < 0x10000 ? 2 : 3;
  text += static_cast<char>((more == 0 ? 0 : 0xFF80U >> more) | letter >> 6 * more);
  for (unsigned left = more; left > 0; --left)
    text += static_cast<char>(0x80U | (letter >> 6 * (left - 1) & 63U));
}

}  // namespace

PythonInterpreter ownPython() {
  const auto version = reinterpret_cast<const char* (*)()>(dlsym(RTLD_DEFAULT, "Py_GetVersion"));
  const auto state =
      reinterpret_cast<uint64_t (*)()>(dlsym(RTLD_DEFAULT, "PyGILState_GetThisThreadState"));
  const auto evaluator =
      reinterpret_cast<uint64_t>(dlsym(RTLD_DEFAULT, "_PyEval_EvalFrameDefault"));
  if (version == nullptr || state == nullptr || state() == 0) return {};
  const bool isUsual = startsWith(version(), "3.") && !contains(version(), "free-threading");
  return {isUsual ? strtol(version() + 2, nullptr, 10) : 0, state(), evaluator};
}

PythonStacks::PythonStacks(const PythonInterpreter& interpreter, const ProcessMemory& memory)
    : interpreter_(interpreter), memory_(memory) {
  for (const Layout& layout : kLayouts) {
    if (layout.version == interpreter.minorVersion) layout_ = &layout;
  }
}

// A thread's id is the address of its descriptor, which lies just above its stack. A state begins
// with a pointer to the next newer one.
uint64_t PythonStacks::threadStateAbove(uint64_t stackPointer) const {
  constexpr uint64_t kLargestUsedStack = 1 << 20;
  uint64_t state = memory_.at(interpreter_.threadState);
  uint64_t nearest = 0;
  uint64_t least = kLargestUsedStack;
  for (int count = 0; state != 0 && count < kMostThreads; ++count, state = memory_.at(state)) {
    const uint64_t distance = memory_.at(state + layout_->threadId) - stackPointer;
    if (distance >= least) continue;
    nearest = state;
    least = distance;
  }
  return nearest;
}

std::string PythonStacks::textAt(uint64_t object) const {
  const std::string header = memory_.bytes(object, layout_->ascii);
  const uint64_t length = fieldOf(header, kLength);
  const auto state = fieldOf<uint8_t>(header, kContent);
  const unsigned width = state >> 2U & 7U;
  if (length > kLongestName || width == 0 || width > sizeof(uint32_t)) return "";
  const std::string letters = memory_.bytes(
      object + ((state & 0x40U) != 0 ? layout_->ascii : layout_->wide), length * width);
  std::string text;
  for (size_t at = 0; at < letters.size(); at += width) {
    uint32_t letter = 0;
    memcpy(&letter, &letters[at], width);
    appendUtf8(text, letter);
  }
  return text;
}

const PythonStacks::Code& PythonStacks::codeAt(uint64_t address, int64_t now) {
  if (codes_.size() > kMostCodes) codes_.clear();
  Code& code = codes_[address];
  if (now - code.readAt < kCachedNanos) return code;
  const std::string object = memory_.bytes(address, layout_->lines + sizeof(uint64_t));
  const std::string name = textAt(fieldOf(object, layout_->name));
  const std::string file = textAt(fieldOf(object, layout_->file));
  if (name.empty() || file.empty()) return code = {};
  const uint64_t table = fieldOf(object, layout_->lines);
  return code = {
             now, name + "\t" + file, fieldOf<int32_t>(object, layout_->firstLine),
             memory_.bytes(table + kContent, std::min(memory_.at(table + kLength), kLongestTable))};
}

std::vector<PythonStacks::Frame> PythonStacks::framesOf(bool isMain, uint64_t stackPointer,
                                                        int64_t now) {
  const uint64_t state = isMain ? interpreter_.threadState : threadStateAbove(stackPointer);
  uint64_t next = memory_.at(state + layout_->frame);
  if (layout_->inCFrame >= 0) next = memory_.at(next + layout_->inCFrame);
  std::vector<Frame> frames;
  for (size_t steps = 0; next != 0 && frames.size() < kDeepest && steps < 4 * kDeepest; ++steps) {
    const std::string frame =
        memory_.bytes(next, std::max(layout_->instruction, layout_->owner) + sizeof(uint64_t));
    next = fieldOf(frame, layout_->caller);
    if (layout_->owner != 0 && fieldOf<uint8_t>(frame, layout_->owner) >= kOwnedByInterpreter)
      continue;
    const uint64_t address = fieldOf(frame, layout_->code) & ~kTagBits;
    const Code& code = codeAt(address, now);
    const int64_t offset = layout_->bytecode != 0
                               ? static_cast<int64_t>(fieldOf(frame, layout_->instruction) -
                                                      address - layout_->bytecode)
                               : int64_t{fieldOf<int32_t>(frame, layout_->instruction)} *
                                     (layout_->version == 9 ? 1 : 2);
    if (!code.place.empty())
      frames.push_back(
          {code.place, pythonLineAt(layout_->version, code.lines, code.firstLine, offset)});
  }
  std::reverse(frames.begin(), frames.end());
  return frames;
}

}  // namespace rankgauge
