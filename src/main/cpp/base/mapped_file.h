#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <string_view>

namespace rankgauge {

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
    if (start != MAP_FAILED)
      bytes_ = {static_cast<const char*>(start), static_cast<size_t>(status.st_size)};
  }

  ~MappedFile() {
    if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
  }
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  std::string_view bytes() const { return bytes_; }

 private:
  std::string_view bytes_;
};

}  // namespace rankgauge
