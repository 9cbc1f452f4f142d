#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <string>
#include <string_view>

namespace rankgauge {

// Changes when the file is written.
inline std::string stampOf(const struct stat& status) {
  return std::to_string(status.st_size) + "-" + std::to_string(status.st_mtim.tv_sec) + "." +
         std::to_string(status.st_mtim.tv_nsec);
}

// A file's bytes, of which only those that are looked at are read. Empty if it cannot be mapped.
class MappedFile {
 public:
  explicit MappedFile(const char* path) {
    struct stat status {};
    // Opening a pipe or a device could block.
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return;
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return;
    void* start = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    stamp_ = stampOf(status);
    if (start != MAP_FAILED)
      bytes_ = {static_cast<const char*>(start), static_cast<size_t>(status.st_size)};
  }

  ~MappedFile() {
    if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
  }
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  std::string_view bytes() const { return bytes_; }
  const std::string& stamp() const { return stamp_; }

 private:
  std::string_view bytes_;
  std::string stamp_;
};

}  // namespace rankgauge
