#include "environment/probe_folder.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "base/file_size_guard.h"

namespace rankgauge {
namespace {

std::atomic<bool> explained;

bool isLaterRank() {
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID"}) {
    if (const char* rank = getenv(name)) return strcmp(rank, "0") != 0;
  }
  return false;
}

}  // namespace

std::string libraryOf(const void* address) {
  Dl_info library{};
  return dladdr(address, &library) != 0 ? library.dli_fname : "";
}

std::vector<std::string> loadedLibraries() {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(object->dlpi_name);
        return 0;
      },
      &paths);
  return paths;
}

std::string probeFolder() {
  const std::string library = libraryOf(&explained);
  return library.substr(0, library.rfind('/'));
}

std::string launchId() {
  const std::string folder = probeFolder();
  const size_t prefix = folder.rfind(kProbeFolderPrefix);
  return prefix == std::string::npos ? std::string(kLaunchIdLength, '0')
                                     : folder.substr(prefix + strlen(kProbeFolderPrefix));
}

bool isRegularFile(const std::string& path) {
  struct stat file {};
  return stat(path.c_str(), &file) == 0 && S_ISREG(file.st_mode);
}

bool leaveMark(const char* name, const std::string& text) {
  const FileSizeGuard guard;
  const std::string path = probeFolder() + "/" + name;
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) return false;
  [[maybe_unused]] const ssize_t written = write(file, text.data(), text.size());
  close(file);
  return true;
}

void explainUnmeasured(const std::string& cause) {
  if (explained.exchange(true)) return;
  leaveMark(kCauseMark, cause);
  if (!isLaterRank()) fprintf(stderr, "rankgauge: not measured: %s.\n", cause.c_str());
}

}  // namespace rankgauge
