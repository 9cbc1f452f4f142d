// Writes a file atomically, and keeps an earlier file of the same name. Failures throw
// std::system_error.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "base/file_size_guard.h"

namespace rankgauge {

enum class Numbering {
  kBeforeExtension,  // run.1.json, run.2.json and so on
  kAppended,         // rules.0, rules.1 and so on
};

// Renames the files that exist, with a warning. All get the same number: the first that is free for
// all of them.
void renameEarlier(const std::vector<std::string>& paths,
                   Numbering numbering = Numbering::kBeforeExtension);

class OutputFile {
 public:
  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  FILE* stream() const { return stream_; }

  // Moves the file into place. Unless `replace` is set, a file that is there is first renamed.
  void commit(bool replace);
  // Gives the file a free number instead, and returns its path.
  std::string commitNumbered();

 private:
  void closeStream();

  FileSizeGuard guard_;
  std::string path_;
  std::string temporary_;
  FILE* stream_ = nullptr;
};

}  // namespace rankgauge
