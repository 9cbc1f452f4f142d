// How to find a function's caller, from the .eh_frame of its file. The format is that of DWARF's
// call frame information, with the changes of the Linux Standard Base.
#pragma once

#include <array>
#include <optional>

#include "base/elf_file.h"

namespace rankgauge {

// By DWARF's numbers.
#ifdef __aarch64__
constexpr int kRegisters = 32;
constexpr int kStackPointer = 31;
constexpr int kFramePointer = 29;
constexpr int kReturnAddress = 30;
#else
constexpr int kRegisters = 17;
constexpr int kStackPointer = 7;
constexpr int kFramePointer = 6;
constexpr int kReturnAddress = 16;
#endif

// A register's value plus an offset, or the word at that address.
struct Location {
  enum Kind : uint8_t { kUnchanged, kUndefined, kValue, kStored };
  // As a base, the caller's stack pointer.
  static constexpr uint8_t kFrame = kRegisters;

  Kind kind = kUnchanged;
  uint8_t base = 0;
  int32_t offset = 0;
};

struct FrameRules {
  uint64_t functionStart = 0;
  // Its caller was interrupted, and has made no call.
  bool isSignalFrame = false;
  Location frame;
  std::array<Location, kRegisters> registers;
};

// Empty if the file has no rules for that address.
std::optional<FrameRules> frameRulesAt(const ElfFile& file, uint64_t address);

}  // namespace rankgauge
