// Reads the frames of a CPython that runs in another process, without stopping it.
#pragma once

#include <unordered_map>
#include <vector>

#include "stacks/process_memory.h"

namespace rankgauge {

// What a rank knows of its interpreter.
struct PythonInterpreter {
  // 0 if there is none, or it is a build without the global lock.
  int64_t minorVersion;
  // Of the thread that has started MPI.
  uint64_t threadState;
  // The function that runs bytecode.
  uint64_t evaluator;
};

// Of this process.
PythonInterpreter ownPython();

class PythonStacks {
 public:
  struct Frame {
    // The function, a tab, and its file.
    std::string place;
    int line;
  };
  struct Layout;

  // Frames beyond the innermost so many are left out.
  static constexpr size_t kDeepest = 512;

  PythonStacks(const PythonInterpreter& interpreter, const ProcessMemory& memory);

  bool knowsVersion() const { return layout_ != nullptr; }

  // The outermost comes first. Other threads than the main one are known by their stacks.
  std::vector<Frame> framesOf(bool isMain, uint64_t stackPointer, int64_t now);

 private:
  struct Code {
    int64_t readAt = 0;
    std::string place;
    int firstLine = 0;
    std::string lines;
  };

  uint64_t threadStateAbove(uint64_t stackPointer) const;
  const Code& codeAt(uint64_t address, int64_t now);
  std::string textAt(uint64_t object) const;

  PythonInterpreter interpreter_;
  const ProcessMemory& memory_;
  const Layout* layout_ = nullptr;
  std::unordered_map<uint64_t, Code> codes_;
};

}  // namespace rankgauge
