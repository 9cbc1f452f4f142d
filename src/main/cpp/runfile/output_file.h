// A file that appears whole or not at all, and never at the cost of an earlier one.
#pragma once

#include <cstdio>
#include <string>

#include "runfile/file_size_guard.h"

namespace rankgauge {

// Such as run.1.json, for run.json.
std::string numbered(const std::string& path, int number);

// Renames a file, if there is one, to the first free number from `least` on, with a warning.
// Returns 0 or an errno.
int moveAside(const std::string& path, int least);

class OutputFile {
 public:
  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  // 0, or why the file could not be opened.
  int error() const { return error_; }
  FILE* stream() const { return stream_; }

  // Moves the file into place, and returns 0 or an errno. Unless `replace` is set, a file that is
  // there already first gets a new name (run.json becomes run.1.json), with a warning.
  int commit(bool replace);

 private:
  FileSizeGuard guard_;
  std::string path_;
  std::string temporary_;
  FILE* stream_ = nullptr;
  int error_ = 0;
};

}  // namespace rankgauge
