#include "runfile/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "recorder/clock.h"

namespace rankgauge {

OutputFile::OutputFile(std::string path)
    : path_(std::move(path)),
      temporary_(path_ + "." + std::to_string(getpid()) + "-" + std::to_string(monotonicNanos())) {
  struct stat existing {};
  if (stat(path_.c_str(), &existing) == 0 && !S_ISREG(existing.st_mode)) {
    error_ = S_ISDIR(existing.st_mode) ? EISDIR : ENOTSUP;
    return;
  }
  stream_ = fopen(temporary_.c_str(), "wxe");
  if (stream_ == nullptr) error_ = errno;
}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) fclose(stream_);
  unlink(temporary_.c_str());
}

int OutputFile::commit(bool replace) {
  const bool failedEarlier = ferror(stream_) != 0;
  if (fclose(std::exchange(stream_, nullptr)) != 0) return errno;
  if (failedEarlier) return EIO;
  // Unlike rename, link refuses a name that another job has just taken.
  while (!replace) {
    if (const int error = moveAside(path_, 1)) return error;
    if (link(temporary_.c_str(), path_.c_str()) == 0) return 0;
    replace = errno != EEXIST;
  }
  return rename(temporary_.c_str(), path_.c_str()) == 0 ? 0 : errno;
}

std::string numbered(const std::string& path, int number) {
  const size_t dot = path.find_last_of("./");
  const size_t stem = dot != std::string::npos && path[dot] == '.' ? dot : path.size();
  return path.substr(0, stem) + "." + std::to_string(number) + path.substr(stem);
}

int moveAside(const std::string& path, int least) {
  struct stat earlier {};
  if (lstat(path.c_str(), &earlier) != 0) return 0;
  if (earlier.st_size == 0) return unlink(path.c_str()) == 0 ? 0 : errno;
  for (int number = least;; ++number) {
    const std::string aside = numbered(path, number);
    const int reservation = open(aside.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (reservation < 0 && errno == EEXIST) continue;
    if (reservation < 0) return errno;
    close(reservation);
    if (rename(path.c_str(), aside.c_str()) != 0) {
      const int error = errno;
      unlink(aside.c_str());
      return error == ENOENT ? 0 : error;
    }
    fprintf(stderr, "rankgauge: the earlier %s is now %s\n", path.c_str(), aside.c_str());
    return 0;
  }
}

}  // namespace rankgauge
