// The programs and libraries in another process.
#pragma once

#include <sys/types.h>

#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "base/mapped_file.h"
#include "stacks/frame_rules.h"

namespace rankgauge {

class CodeFile {
 public:
  // `reachable` is its path from this process.
  CodeFile(std::string pathInProcess, const std::string& reachable);

  const std::string path;
  const MappedFile mapped;
  const ElfFile elf;
  // For a file that has none, its stamp.
  const std::string buildId;

  // Null if there are none. The result lasts until the next call.
  const FrameRules* rulesAt(uint64_t address);

 private:
  std::unordered_map<uint64_t, std::optional<FrameRules>> rules_;
};

// For the thread that reads CodeFiles: one that has been cut short then reads as zeros.
void surviveTruncatedFiles();

struct CodeAddress {
  // Null for memory that is no file's, such as compiled Java.
  CodeFile* file;
  // In the file, and in the process.
  uint64_t address;
  uint64_t loaded;
};

class CodeMap {
 public:
  explicit CodeMap(pid_t process) : folder_("/proc/" + std::to_string(process)) {}

  // The files that it has read stay.
  void turnTo(pid_t process) {
    folder_ = "/proc/" + std::to_string(process);
    mappings_.clear();
    invalidate();
  }
  // After the process has mapped more code.
  void invalidate() { isCurrent_ = false; }
  CodeAddress find(uint64_t loaded);

 private:
  struct Mapping {
    uint64_t start;
    uint64_t addressInFile;
    CodeFile* file;
  };

  void read();

  std::string folder_;
  bool isCurrent_ = false;
  // By their ends.
  std::map<uint64_t, Mapping> mappings_;
  // By inode, stamp and path. They stay, since samples point to them.
  std::map<std::tuple<uint64_t, std::string, std::string>, std::unique_ptr<CodeFile>> files_;
};

}  // namespace rankgauge
