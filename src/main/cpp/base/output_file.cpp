#include "base/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/errors.h"

namespace rankgauge {
namespace {

// -1 if there is no such file.
off_t sizeOf(const std::string& path) {
  struct stat file {};
  return lstat(path.c_str(), &file) == 0 ? file.st_size : -1;
}

// Returns the paths with the first free number inserted. Creates the first of them, so that no
// other process takes that number.
std::vector<std::string> reserveNumber(const std::vector<std::string>& paths, Numbering numbering) {
  const bool appends = numbering == Numbering::kAppended;
  for (int number = appends ? 0 : 1;; ++number) {
    std::vector<std::string> numbered = paths;
    for (std::string& path : numbered) {
      const size_t dot = path.find_last_of("./");
      const bool hasExtension = !appends && dot != std::string::npos && path[dot] == '.';
      path.insert(hasExtension ? dot : path.size(), "." + std::to_string(number));
    }
    if (std::any_of(numbered.begin(), numbered.end(), [](auto& path) { return sizeOf(path) >= 0; }))
      continue;
    const int file = open(numbered[0].c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    require(file >= 0 || errno == EEXIST);
    if (file >= 0 && close(file) == 0) return numbered;
  }
}

}  // namespace

void renameEarlier(const std::vector<std::string>& paths, Numbering numbering) {
  for (const std::string& path : paths) {
    if (sizeOf(path) == 0) require(unlink(path.c_str()) == 0 || errno == ENOENT);
  }
  if (std::none_of(paths.begin(), paths.end(), [](auto& path) { return sizeOf(path) > 0; })) return;
  const std::vector<std::string> numbered = reserveNumber(paths, numbering);
  for (size_t i = 0; i < paths.size(); ++i) {
    const int error = rename(paths[i].c_str(), numbered[i].c_str()) == 0 ? 0 : errno;
    if (error == 0) {
      fprintf(stderr, "rankgauge: the earlier %s is now %s\n", paths[i].c_str(),
              numbered[i].c_str());
    } else if (i == 0) {
      unlink(numbered[0].c_str());
    }
    check(error == ENOENT ? 0 : error);
  }
}

OutputFile::OutputFile(std::string path)
    : path_(std::move(path)),
      temporary_(path_ + "." + std::to_string(getpid()) + "-" +
                 std::to_string(std::chrono::steady_clock::now().time_since_epoch().count())) {
  struct stat existing {};
  if (stat(path_.c_str(), &existing) == 0 && !S_ISREG(existing.st_mode)) {
    check(S_ISDIR(existing.st_mode) ? EISDIR : ENOTSUP);
  }
  stream_ = fopen(temporary_.c_str(), "wxe");
  require(stream_ != nullptr);
}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) fclose(stream_);
  unlink(temporary_.c_str());
}

void OutputFile::closeStream() {
  const bool failedEarlier = ferror(stream_) != 0;
  require(fclose(std::exchange(stream_, nullptr)) == 0);
  check(failedEarlier ? EIO : 0);
}

void OutputFile::commit(bool replace) {
  closeStream();
  // Unlike rename, link refuses a name that another job has just taken.
  while (!replace) {
    renameEarlier({path_});
    if (link(temporary_.c_str(), path_.c_str()) == 0) return;
    replace = errno != EEXIST;
  }
  require(rename(temporary_.c_str(), path_.c_str()) == 0);
}

std::string OutputFile::commitNumbered() {
  closeStream();
  std::string numbered = reserveNumber({path_}, Numbering::kBeforeExtension)[0];
  require(rename(temporary_.c_str(), numbered.c_str()) == 0);
  return numbered;
}

}  // namespace rankgauge
