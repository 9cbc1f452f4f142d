#include "launcher/class_archive.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <functional>

#include "base/files.h"
#include "base/text.h"
#include "launcher/child_jvm.h"

namespace rankgauge::launcher {
namespace {

struct stat statusOf(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) status = {};
  return status;
}

// Changes whenever the file does; empty if it is missing.
std::string versionOf(const std::string& path) {
  const struct stat status = statusOf(path);
  return status.st_size == 0
             ? ""
             : std::to_string(status.st_size) + " " + std::to_string(status.st_mtime);
}

std::string programOnPath(const std::string& name) {
  if (contains(name, "/")) return name;
  for (const std::string& folder : split(variable("PATH"), ":")) {
    std::string path = (folder + '/').append(name);
    if (access(path.c_str(), X_OK) == 0) return path;
  }
  return "";
}

bool isLimited(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

std::string folderOf(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

}  // namespace

ClassArchive::ClassArchive(const std::string& java, const std::string& classPath)
    : java_(java), jar_(classPath.substr(0, classPath.find(':'))) {
  const std::string ofJava = versionOf(programOnPath(java));
  const std::string ofJar = versionOf(jar_);
  if (!startsWith(jar_, "/") || !endsWith(jar_, ".jar") || ofJava.empty() || ofJar.empty()) return;
  path_ = jar_ + "." + std::to_string(std::hash<std::string>()(jar_ + ofJar + ofJava)) + ".jsa";
  list_ = path_ + "." + std::to_string(getpid());
}

Words ClassArchive::optionsToUse() const {
  if (versionOf(path_).empty()) return {};
  // A JVM that cannot use it goes on without, and would say so on standard output.
  return {"-XX:SharedArchiveFile=" + path_, "-Xlog:cds*=off", "-Xlog:class+path=off"};
}

bool ClassArchive::isWanted() const {
  return !path_.empty() && access(path_.c_str(), F_OK) != 0 &&
         access(folderOf(jar_).c_str(), W_OK) == 0 && !isLimited(RLIMIT_FSIZE) &&
         !isLimited(RLIMIT_AS);
}

std::string ClassArchive::optionToList() const { return "-XX:DumpLoadedClassList=" + list_; }

void ClassArchive::finish(bool succeeded) const {
  if (succeeded) {
    removeStale();
    const std::string made = list_ + ".new";
    // An empty archive keeps every later run from failing likewise.
    if (!dump(made) || rename(made.c_str(), path_.c_str()) != 0) {
      unlink(made.c_str());
      close(open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0644));
    }
  }
  unlink(list_.c_str());
}

bool ClassArchive::dump(const std::string& into) const {
  const pid_t child = fork();
  if (child == 0) {
    const int nowhere = open("/dev/null", O_RDWR);
    for (int stream = 0; stream <= STDERR_FILENO; ++stream) dup2(nowhere, stream);
    for (const char* name : kJvmOptionVariables) unsetenv(name);
    const Words command = {java_,
                           "-Xshare:dump",
                           "-XX:+SuppressFatalErrorMessage",
                           "-XX:-UsePerfData",
                           "-XX:SharedClassListFile=" + list_,
                           "-XX:SharedArchiveFile=" + into,
                           "-cp",
                           jar_};
    execvp(java_.c_str(), argvOf(command).data());
    _exit(2);
  }
  return exitCodeOf(child) == 0;
}

// Those of other JVMs stay, as long as the jar does.
void ClassArchive::removeStale() const {
  const std::string folder = folderOf(jar_);
  for (const std::string& name : entriesOf(folder, std::string(fileNameOf(jar_)) + ".")) {
    if (contains(name, ".jsa") && statusOf(folder + name).st_mtime < statusOf(jar_).st_ctime)
      unlink((folder + name).c_str());
  }
}

}  // namespace rankgauge::launcher
