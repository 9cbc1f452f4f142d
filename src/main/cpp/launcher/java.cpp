#include "launcher/java.h"

#include <fcntl.h>
#include <langinfo.h>
#include <sys/resource.h>
#include <unistd.h>

#include <clocale>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "launcher/child_jvm.h"
#include "launcher/class_archive.h"

namespace rankgauge::launcher {
namespace {

// In an ASCII locale a JVM cannot open a path with other letters.
void ensureUtf8Paths() {
  if (setlocale(LC_ALL, "") == nullptr || strcmp(nl_langinfo(CODESET), "ANSI_X3.4-1968") == 0) {
    setenv("LC_ALL", "C.UTF-8", 1);
  }
}

Words takeHeapOptions() {
  Words kept;
  for (const char* name : kJvmOptionVariables) {
    for (const std::string& option : split(variable(name), " \t\n\r\f\v")) {
      if (startsWith(option, "-Xmx")) kept.push_back(option);
    }
    unsetenv(name);
  }
  return kept;
}

// By default a JVM reserves more than a gigabyte beside its heap, which `ulimit -v` may refuse.
void fitAddressSpace(Words& command) {
  rlimit space{};
  if (getrlimit(RLIMIT_AS, &space) != 0 || space.rlim_cur == RLIM_INFINITY) return;
  command.insert(command.end(),
                 {"-XX:CompressedClassSpaceSize=32m", "-XX:ReservedCodeCacheSize=32m",
                  "-XX:MaxRAM=" + std::to_string(space.rlim_cur)});
  setenv("MALLOC_ARENA_MAX", "1", 1);
}

bool holdsSmallRun(const std::string& folder) {
  constexpr uintmax_t kMostBytes = 1 << 20;
  std::error_code missing;
  if (folder.empty() || std::filesystem::file_size(folder + "/run.json", missing) > kMostBytes)
    return false;
  return std::filesystem::file_size(folder + "/stacks.bin", missing) <= kMostBytes || missing;
}

[[noreturn]] void start(Words command, const std::string& classPath, const Words& arguments) {
  const Words archive = ClassArchive(command[0], classPath).optionsToUse();
  command.insert(command.end(), archive.begin(), archive.end());
  // The user's options may choose a collector, and the JVM refuses two.
  const auto isSet = [](const char* name) { return !variable(name).empty(); };
  if (std::none_of(std::begin(kJvmOptionVariables), std::end(kJvmOptionVariables), isSet)) {
    command.emplace_back("-XX:+UseSerialGC");
  }
  command.insert(command.end(), {"-XX:-UsePerfData", "--enable-native-access=ALL-UNNAMED", "-cp",
                                 classPath, "io.github.rankgauge.cli.Main"});
  command.insert(command.end(), arguments.begin(), arguments.end());
  ensureUtf8Paths();
  execvp(command[0].c_str(), argvOf(command).data());
  throw UsageError("cannot start " + command[0] + ": " + strerror(errno) +
                   ". Install Java 17 or later, or set JAVA_HOME");
}

}  // namespace

Java Java::besideLauncher() {
  const std::string home = variable("JAVA_HOME");
  const std::string more = variable("CLASSPATH");
  const std::filesystem::path own = std::filesystem::read_symlink("/proc/self/exe");
  const std::string jar = own.parent_path().parent_path() / "rankgauge-cli.jar";
  return {home.empty() ? "java" : home + "/bin/java", more.empty() ? jar : jar + ":" + more};
}

void Java::become(const Words& arguments) const { start({program_}, classPath_, arguments); }

int Java::runAsChild(const Words& arguments, const std::string& reportedFolder) const {
  const ClassArchive archive(program_, classPath_);
  const bool lists = !reportedFolder.empty() && archive.isWanted();
  const pid_t child = fork();
  if (child == 0) {
    // The JVM's own files would take the places of streams that the user has closed.
    for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
      if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
    }
    dup2(STDERR_FILENO, STDOUT_FILENO);
    Words command = takeHeapOptions();
    command.insert(command.begin(), program_);
    // A JVM that cannot start under the job's limits would leave its crash log among the job's
    // files.
    command.emplace_back("-XX:+SuppressFatalErrorMessage");
    if (lists) command.push_back(archive.optionToList());
    // The optimizing compiler would finish after the report has.
    if (holdsSmallRun(reportedFolder)) command.emplace_back("-XX:TieredStopAtLevel=1");
    fitAddressSpace(command);
    // A second Ctrl-C must not cost the job its report.
    for (const int ending : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) signal(ending, SIG_IGN);
    try {
      start(command, classPath_, arguments);
    } catch (const std::exception& failure) {
      tell(failure.what());
    }
    _exit(2);
  }
  const int exitCode = exitCodeOf(child);
  if (lists) archive.finish(exitCode == 0);
  return exitCode;
}

}  // namespace rankgauge::launcher
