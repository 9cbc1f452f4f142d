#include "probe/watch.h"

#include <dirent.h>
#include <dlfcn.h>
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "environment/sources.h"
#include "recorder/interface.h"
#include "watcher/protocol.h"

namespace rankgauge {
namespace {

using watcher::Message;

constexpr int kPatienceMillis = 5000;

int connection = -1;

void tell(Message message, int descriptor = -1, const std::string& text = "") {
  if (connection < 0) return;
  watcher::Envelope envelope;
  envelope.message = message;
  envelope.text = text;
  envelope.send(connection, descriptor);
}

// Also in the child of a fork: the watcher learns of a rank's end when its socket closes.
void hangUp() {
  if (connection >= 0) close(connection);
  connection = -1;
}

void announceExit(int code, void* /*unused*/) { tell({Message::kExiting, code & 0xFF, 0}); }

std::string probeFolder() {
  Dl_info own{};
  dladdr(&connection, &own);
  const std::string library = own.dli_fname;
  return library.substr(0, library.rfind('/') + 1);
}

// Returns 0 or an errno. Unlike fork, posix_spawn leaves memory that a network has pinned alone.
int spawn(int listener, const char* const* arguments) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, listener, STDIN_FILENO);
  char* noEnvironment[] = {nullptr};
  pid_t child = 0;
  const int error = posix_spawn(&child, (probeFolder() + watcher::kProgram).c_str(), &files,
                                nullptr, const_cast<char* const*>(arguments), noEnvironment);
  posix_spawn_file_actions_destroy(&files);
  // It ends at once, and leaves a grandchild that the program's own wait cannot meet.
  while (error == 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  return error;
}

// Whichever rank takes the socket's name starts the watcher. Returns 0 or an errno.
int connectOrSpawn(const char* const* arguments) {
  sockaddr_un address{AF_UNIX, {}};
  // A name that begins with a zero is no file, and goes with its socket.
  snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "rankgauge-%s",
           arguments[watcher::kJob]);
  const auto* name = reinterpret_cast<const sockaddr*>(&address);
  const int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
  connection = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  const bool first = bind(listener, name, sizeof address) == 0 && listen(listener, SOMAXCONN) == 0;
  int error = connect(connection, name, sizeof address) == 0 ? 0 : errno;
  if (error == 0 && watcher::peerOf(connection).uid != geteuid()) error = EPERM;
  if (error == 0 && first) error = spawn(listener, arguments);
  close(listener);
  if (error != 0) hangUp();
  return error;
}

}  // namespace

void beginWatch(const char* folder, uint64_t job, int rank, int worldSize) {
  // Even with no snapshots: a JVM's facts must first be read on a thread of its own.
  const OwnFacts facts = rankFacts();
  const std::string program = programName();
  const char* seconds = getenv("RANKGAUGE_SNAPSHOTS");
  if (seconds != nullptr && strcasecmp(seconds, "off") == 0) return;
  char id[17];
  snprintf(id, sizeof id, "%016" PRIx64, job);
  const std::string size = std::to_string(worldSize);
  const char* const arguments[] = {watcher::kProgram,
                                   folder,
                                   id,
                                   size.c_str(),
                                   program.c_str(),
                                   seconds == nullptr ? "" : seconds,
                                   nullptr};
  const SharedArena arena = rankgauge_recorder.sharedArena();
  int error = arena.descriptor < 0 ? ENOTSUP : connectOrSpawn(arguments);
  // The first rank may have the name and not listen yet, or its queue may be full.
  for (int millis = 0; (error == ECONNREFUSED || error == EAGAIN) && millis < kPatienceMillis;
       ++millis) {
    usleep(1000);
    error = connectOrSpawn(arguments);
  }
  if (error != 0) {
    fprintf(stderr, "rankgauge: rank %d saves no snapshots, in case the job dies: %s\n", rank,
            strerror(error));
    return;
  }
  tell({Message::kHello, rank, arena.address}, arena.descriptor);
  tell({Message::kFacts, 0, 0}, -1, facts.lines());
  pthread_atfork(nullptr, nullptr, hangUp);
  on_exit(announceExit, nullptr);
}

void removeOwnProbe() {
  const std::string folder = probeFolder();
  DIR* files = unlink((folder + "of-one-process").c_str()) == 0 ? opendir(folder.c_str()) : nullptr;
  if (files == nullptr) return;
  while (const dirent* file = readdir(files)) unlinkat(dirfd(files), file->d_name, 0);
  closedir(files);
  rmdir(folder.c_str());
}

void announceFinalizing() { tell({Message::kFinalizing, 0, 0}); }

void endWatch() {
  if (connection < 0) return;
  tell({Message::kWritten, 0, 0});
  pollfd closing{connection, POLLIN, 0};
  while (poll(&closing, 1, kPatienceMillis) < 0 && errno == EINTR) {
  }
  hangUp();
}

}  // namespace rankgauge
