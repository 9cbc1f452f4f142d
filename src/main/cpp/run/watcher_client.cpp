#include "run/watcher_client.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "base/files.h"
#include "base/orphan_process.h"
#include "environment/names.h"
#include "environment/probe_folder.h"
#include "recorder/interface.h"
#include "run/watcher_protocol.h"
#include "sampling/clock_alignment.h"

namespace rankgauge {
namespace {

using watcher::Message;

constexpr int kTimeoutMillis = 5000;

int connection = -1;
// Why there is none, as an errno.
int failure;
bool sharesMemory;

void sendToWatcher(Message message, int descriptor = -1, const std::string& text = "") {
  if (connection < 0) return;
  watcher::Envelope envelope;
  envelope.message = message;
  envelope.text = text;
  envelope.send(connection, descriptor);
}

// Empty if there is none in time. `descriptor` stays if none comes with it.
std::optional<Message> awaitAnswer(int& descriptor) {
  pollfd answer{connection, POLLIN, 0};
  while (connection >= 0 && poll(&answer, 1, kTimeoutMillis) < 0 && errno == EINTR) {
  }
  watcher::Envelope envelope;
  return envelope.receive(connection, descriptor) ? std::optional(envelope.message) : std::nullopt;
}

// Also called in the child of a fork, since the watcher detects a rank's end by its socket closing.
void disconnect() {
  if (connection >= 0) close(connection);
  connection = -1;
}

void announceExit(int code, void* /*unused*/) { sendToWatcher({Message::kExiting, code & 0xFF}); }

// Never one of the standard streams, which the program may have closed.
int makeSocket(int flags) {
  const int made = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | flags, 0);
  if (made < 0 || made > STDERR_FILENO) return made;
  const int moved = fcntl(made, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(made);
  return moved;
}

// Whichever rank takes the socket's name starts the watcher. Returns 0 or an errno.
int connectOrStart(const char* const* arguments) {
  sockaddr_un address{AF_UNIX, {}};
  // A leading zero byte selects the abstract namespace, where the name vanishes with the socket.
  snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "rankgauge-%s",
           arguments[watcher::kJob]);
  const auto* name = reinterpret_cast<const sockaddr*>(&address);
  const int listener = makeSocket(0);
  connection = makeSocket(SOCK_NONBLOCK);
  // Process 1 cannot start it, and must leave the name to a rank that can.
  const bool first = getpid() != 1 && bind(listener, name, sizeof address) == 0 &&
                     listen(listener, SOMAXCONN) == 0;
  int error = connect(connection, name, sizeof address) == 0 ? 0 : errno;
  if (error == ECONNREFUSED && getpid() == 1) error = ECHILD;
  if (error == 0 && watcher::peerOf(connection).uid != geteuid()) error = EPERM;
  if (error == 0 && first) {
    error = startOrphan((probeFolder() + "/" + watcher::kProgram).c_str(), arguments, listener);
  }
  close(listener);
  if (error != 0) disconnect();
  return error;
}

}  // namespace

void findWatcher(const Job& job) {
  disconnect();
  const std::string seconds = variable("RANKGAUGE_SNAPSHOTS");
  if (strcasecmp(seconds.c_str(), "off") == 0) return;
  const char* const arguments[] = {watcher::kProgram,
                                   job.runFolder.c_str(),
                                   job.id.c_str(),
                                   seconds.c_str(),
                                   ClockAlignment::isSwitchedOff() ? "0" : "1",
                                   nullptr};
  failure = connectOrStart(arguments);
  // The first rank may have the name and not listen yet, or its queue may be full.
  for (int millis = 0; (failure == ECONNREFUSED || failure == EAGAIN) && millis < kTimeoutMillis;
       ++millis) {
    usleep(1000);
    failure = connectOrStart(arguments);
  }
}

void beginWatch(const Job& job) {
  // Even with no snapshots: a JVM's facts must first be read on a thread of its own.
  std::string facts;
  for (const auto& [name, value] : rankFacts().values)
    facts.append(name).append("=").append(value) += '\n';
  const std::string program = ascii(programName());
  const SharedArena arena = recorder::sharedArena();
  if (arena.descriptor < 0 && connection >= 0) failure = ENOTSUP;
  if (failure != 0) {
    fprintf(stderr, "rankgauge: rank %d saves no snapshots, in case the job dies: %s\n", job.rank,
            failure == ECHILD ? "it is process 1 of its container" : strerror(failure));
    disconnect();
  }
  sendToWatcher({Message::kHello, job.rank, arena.address, job.size, job.spawned}, arena.descriptor,
                program);
  sendToWatcher({Message::kFacts}, -1, facts);
  if (arena.descriptor >= 0) close(arena.descriptor);
  pthread_atfork(nullptr, nullptr, disconnect);
  on_exit(announceExit, nullptr);
}

bool hasWatcher() { return connection >= 0; }

void describeProcess(const WatchedProcess& own) {
  const int memory = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
  sharesMemory = memory >= 0;
  std::string packed;
  put(packed, own);
  sendToWatcher({Message::kProcess}, memory, packed);
  if (sharesMemory) close(memory);
}

std::string beginSampling(const SampledRank& own) {
  if (connection < 0) return "the rank has no watcher";
  if (!sharesMemory) return "the rank's memory cannot be read";
  sendToWatcher({Message::kSample}, -1, own.pack());
  int unused = -1;
  const int error = awaitAnswer(unused).value_or(Message{Message::kSample, ETIMEDOUT}).value;
  if (error == 0) return "";
  if (error == ESRCH) return "the rank has a PID namespace of its own";
  return error == EACCES || error == EPERM || error == ENOSYS ? "the kernel refuses perf_event_open"
                                                              : strerror(error);
}

std::string endSampling() {
  sendToWatcher({Message::kStacks});
  int file = -1;
  if (!awaitAnswer(file) || file < 0) return "";
  std::string tree(std::max<off_t>(lseek(file, 0, SEEK_END), 0), '\0');
  tree.resize(ProcessMemory(file).read(0, tree.data(), tree.size()));
  close(file);
  return tree;
}

void removeOwnProbe() {
  const std::string folder = probeFolder() + "/";
  if (unlink((folder + "of-one-process").c_str()) != 0) return;
  for (const std::string& name : entriesOf(folder)) unlink((folder + name).c_str());
  rmdir(folder.c_str());
}

void announceFinalizing() { sendToWatcher({Message::kFinalizing}); }

void endWatch(bool written) {
  if (connection < 0) return;
  sendToWatcher({written ? Message::kWritten : Message::kFinalized});
  int unused = -1;
  awaitAnswer(unused);
  disconnect();
}

}  // namespace rankgauge
