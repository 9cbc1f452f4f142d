#include "stacks/unwinder.h"

#include "base/packing.h"

namespace rankgauge {
namespace {

constexpr size_t kDeepest = 512;
// Above these, ARM keeps a signature of the return address.
constexpr uint64_t kAddressBits = (uint64_t{1} << 48U) - 1;

class Unwinder {
 public:
  Unwinder(ThreadState thread, CodeMap& code, const ProcessMemory& memory)
      : thread_(thread),
        code_(code),
        memory_(memory),
        copiedFrom_(thread.registers[kStackPointer]) {}

  NativeStack run() {
    NativeStack stack;
    for (uint64_t at = thread_.instruction; stack.frames.size() < kDeepest;) {
      const CodeAddress place = code_.find(at);
      const FrameRules* found =
          place.file == nullptr ? nullptr : place.file->rulesAt(place.address);
      stack.frames.push_back(
          {place, found == nullptr ? 0 : at - place.address + found->functionStart});
      if (found == nullptr) break;
      const FrameRules rules = *found;
      stack.isComplete = rules.registers[kReturnAddress].kind == Location::kUndefined;
      if (stack.isComplete || !toCaller(rules, stack.frames.back())) break;
      at = (thread_.registers[kReturnAddress] & kAddressBits) - (rules.isSignalFrame ? 0 : 1);
    }
    return stack;
  }

 private:
  uint64_t wordAt(uint64_t address) {
    if (thread_.stack.size() < sizeof address ||
        address - copiedFrom_ > thread_.stack.size() - sizeof address) {
      constexpr uint64_t kPage = 4096;
      copiedFrom_ = address - address % kPage;
      more_ = memory_.bytes(copiedFrom_, 2 * kPage);
      thread_.stack = more_;
    }
    std::string_view word = thread_.stack.substr(address - copiedFrom_);
    return take<uint64_t>(word);
  }

  std::optional<uint64_t> valueOf(const Location& location, uint64_t frame) {
    if (location.kind < Location::kValue) return std::nullopt;
    if (location.base != Location::kFrame && !thread_.known[location.base]) return std::nullopt;
    const uint64_t base =
        location.base == Location::kFrame ? frame : thread_.registers[location.base];
    return location.kind == Location::kValue ? base + location.offset
                                             : wordAt(base + location.offset);
  }

  bool toCaller(const FrameRules& rules, const NativeStack::Frame& own) {
    if (rules.frame.base == kFramePointer && !thread_.known[kFramePointer]) findFramePointer(own);
    // A linkage table's stub has an expression for its frame, and has nearly always pushed nothing.
    const Location ofStub{Location::kValue, kStackPointer, sizeof(uint64_t)};
    const std::optional<uint64_t> frame =
        valueOf(rules.frame.kind == Location::kUndefined ? ofStub : rules.frame, 0);
    if (!frame || (*frame < thread_.registers[kStackPointer] && !rules.isSignalFrame)) return false;
    auto registers = thread_.registers;
    auto known = thread_.known;
    for (int number = 0; number < kRegisters; ++number) {
      if (rules.registers[number].kind == Location::kUnchanged) continue;
      const std::optional<uint64_t> value = valueOf(rules.registers[number], *frame);
      registers[number] = value.value_or(0);
      known[number] = value.has_value();
    }
    registers[kStackPointer] = *frame;
    thread_.registers = registers;
    thread_.known = known.set(kStackPointer);
    return known[kReturnAddress] && registers[kReturnAddress] != 0;
  }

  // The kernel tells only the stack pointer of a thread that sleeps. On x86-64 the frame pointer
  // points to the word below the function's return address.
  void findFramePointer([[maybe_unused]] const NativeStack::Frame& own) {
#ifdef __x86_64__
    constexpr uint64_t kLargestFrame = 64 << 10;
    const uint64_t top = thread_.registers[kStackPointer];
    for (uint64_t slot = top + sizeof slot; slot < top + kLargestFrame; slot += 2 * sizeof slot) {
      if (!canReturnFrom(own, code_.find(wordAt(slot)))) continue;
      thread_.registers[kFramePointer] = slot - sizeof slot;
      thread_.known.set(kFramePointer);
      return;
    }
#endif
  }

  // Whether the instruction before an address is a call that can lead to the function.
  static bool canReturnFrom(const NativeStack::Frame& own, CodeAddress to) {
    constexpr size_t kLongestCall = 7;
    constexpr uint8_t kDirectCall = 0xE8;
    if (to.file == nullptr) return false;
    std::string_view before = to.file->elf.bytesAt(to.address - kLongestCall);
    const auto bytes = take<std::array<uint8_t, kLongestCall>>(before);
    if (bytes[2] == kDirectCall) {
      int32_t distance = 0;
      memcpy(&distance, &bytes[3], sizeof distance);
      // A library's exported function is called through a stub, which begins with a jump.
      const std::string_view target = to.file->elf.bytesAt(to.address + distance).substr(0, 8);
      return to.loaded + distance == own.functionStart ||
             (target.find("\xFF\x25") != std::string_view::npos && !own.at.file->elf.isProgram());
    }
    for (const size_t length : {2, 3, 4, 6, 7}) {
      const size_t at = kLongestCall - length;
      if (bytes[at] == 0xFF && (bytes[at + 1] & 0x38U) == 0x10) return true;
    }
    return false;
  }

  ThreadState thread_;
  CodeMap& code_;
  const ProcessMemory& memory_;
  uint64_t copiedFrom_;
  std::string more_;
};

}  // namespace

NativeStack unwind(ThreadState thread, CodeMap& code, const ProcessMemory& memory) {
  return Unwinder(thread, code, memory).run();
}

}  // namespace rankgauge
