#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "base/errors.h"
#include "base/files.h"
#include "base/output_file.h"
#include "base/signals.h"
#include "environment/probe_variables.h"
#include "jni/boot.h"

namespace rankgauge::boot {
namespace {

std::vector<char*> wordsIn(std::vector<char>& text) {
  std::vector<char*> words;
  for (size_t at = 0; at < text.size(); at += strlen(&text[at]) + 1) words.push_back(&text[at]);
  return words;
}

// The JVM opens its files without O_CLOEXEC: its modules, the class path, the random devices, and a
// pair of sockets.
bool isJvms(int descriptor, const std::vector<char*>& jvmFiles) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0) {
    return peer.pid == getpid();
  }
  char path[PATH_MAX] = {};
  const std::string link = "/proc/self/fd/" + std::to_string(descriptor);
  if (readlink(link.c_str(), path, sizeof path - 1) < 0) return false;
  const bool isRandom = strcmp(path, "/dev/random") == 0 || strcmp(path, "/dev/urandom") == 0;
  return (isRandom && descriptor > STDERR_FILENO) ||
         std::any_of(jvmFiles.begin(), jvmFiles.end(),
                     [&path](const char* own) { return strncmp(path, own, strlen(own)) == 0; });
}

}  // namespace

int recordInto(const signed char* folder, int length, const char* otherwise) noexcept {
  std::string path = length > 0 ? std::string(folder, folder + length) : variable(kOutputVariable);
  if (path.empty()) path = otherwise;
  path += "/";
  for (size_t end = 0; (end = path.find('/', end + 1)) != std::string::npos;) {
    if (mkdir(path.substr(0, end).c_str(), 0777) != 0 && errno != EEXIST) return errno;
  }
  char absolute[PATH_MAX];
  if (realpath(path.c_str(), absolute) == nullptr) return errno;
  return setenv(kOutputVariable, absolute, 1) == 0 ? 0 : errno;
}

int renameEarlier(const char* path) noexcept {
  return errorOf([path] { rankgauge::renameEarlier({path}, Numbering::kAppended); });
}

int becomeProgram(const char* program, const signed char* arguments, int length,
                  const signed char* jvmFiles, int jvmFilesLength) noexcept {
  std::vector<char> argumentText(arguments, arguments + length);
  std::vector<char> jvmText(jvmFiles, jvmFiles + jvmFilesLength);
  std::vector<char*> argv = wordsIn(argumentText);
  argv.push_back(nullptr);
  for (const std::string& name : entriesOf("/proc/self/fd")) {
    const auto descriptor = static_cast<int>(strtol(name.c_str(), nullptr, 10));
    if (isJvms(descriptor, wordsIn(jvmText))) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  }
  const int file = open(program, O_RDONLY | O_CLOEXEC);
  if (file < 0) return errno;
  const std::string path = program;
  unlink(program);
  rmdir(path.substr(0, path.rfind('/')).c_str());
  // The JVM's threads block SIGQUIT.
  const sigset_t none = signalSet({});
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  fexecve(file, argv.data(), environ);
  return errno;
}

}  // namespace rankgauge::boot
