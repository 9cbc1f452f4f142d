// Counts MPI's access to files. What the library does below it is not counted again.
#pragma once

#include <climits>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

#include "abi/family.h"
#include "base/errors.h"
#include "base/text.h"
#include "recorder/interface.h"

namespace rankgauge {

constexpr FileAccess fileAccessOf(std::string_view function) {
  if (function == "MPI_File_open") return FileAccess::kOpen;
  if (function == "MPI_File_sync") return FileAccess::kSync;
  if (endsWith(function, "_end")) return FileAccess::kOther;
  return contains(function, "read")    ? FileAccess::kRead
         : contains(function, "write") ? FileAccess::kWrite
                                       : FileAccess::kOther;
}

// Entries are never removed: MPI reuses a closed file's handle.
class MpiFiles {
 public:
  void remember(MPI_File file, const char* name) {
    const int programsError = errno;
    errorOf([&] {
      std::string path(PATH_MAX, '\0');
      // ROMIO takes the kind of file system before a colon.
      const char* colon = strchr(name, ':');
      if (realpath(name, path.data()) == nullptr &&
          (colon == nullptr || realpath(colon + 1, path.data()) == nullptr))
        path = name;
      const int id = recorder::fileId(path.data(), strlen(path.c_str()));
      const std::lock_guard guard(lock_);
      if (ids_ == nullptr) ids_ = new std::map<MPI_File, int>();
      (*ids_)[file] = id;
    });
    errno = programsError;
  }

  // In the call that has made the access.
  void count(MPI_File file, FileAccess access, uint64_t bytes) {
    const std::lock_guard guard(lock_);
    if (ids_ == nullptr || ids_->count(file) == 0) return;
    recorder::endFileAccess(ids_->at(file), access, static_cast<int64_t>(bytes),
                            recorder::ownCounters->enteredAt.get());
  }

 private:
  std::mutex lock_;
  // Never destroyed: MPI may be finalized while the process exits.
  std::map<MPI_File, int>* ids_ = nullptr;
};

inline MpiFiles mpiFiles;

}  // namespace rankgauge
