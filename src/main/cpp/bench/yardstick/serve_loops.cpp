// A rank of the C job that `bench binding` compares with. It sleeps until the Java rank of its
// number asks it for a batch, and runs on that rank's CPUs.
#include <sched.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <map>

#include "bench/binding_loops.h"

namespace rankgauge::binding {
namespace {

// As CJob.java writes it.
struct Batch {
  // Its kind, bytes and window.
  std::array<int32_t, 3> loop;
  int32_t times;
};

bool joinJavaRank(int channel, const char* folder, int rank) {
  sockaddr_un address{AF_UNIX, {}};
  snprintf(address.sun_path, sizeof address.sun_path, "%s/%d", folder, rank);
  ucred java{};
  socklen_t size = sizeof java;
  cpu_set_t cpus{};
  return connect(channel, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 &&
         getsockopt(channel, SOL_SOCKET, SO_PEERCRED, &java, &size) == 0 &&
         sched_getaffinity(java.pid, sizeof cpus, &cpus) == 0 &&
         sched_setaffinity(0, sizeof cpus, &cpus) == 0;
}

void serve(int channel) {
  // The loop that is being compared, and the one that tells the cores' placement.
  std::map<std::array<int32_t, 3>, BindingLoop> loops;
  for (Batch batch{}; recv(channel, &batch, sizeof batch, MSG_WAITALL) == sizeof batch;) {
    if (loops.size() == 2 && loops.count(batch.loop) == 0) loops.clear();
    const auto [kind, bytes, window] = batch.loop;
    const double seconds = loops.try_emplace(batch.loop, kind, bytes, window, MPI_COMM_WORLD)
                               .first->second.time(batch.times);
    if (send(channel, &seconds, sizeof seconds, MSG_NOSIGNAL) < 0) return;
  }
}

}  // namespace
}  // namespace rankgauge::binding

extern "C" __attribute__((visibility("default"))) int rankgauge_serve_loops(const char* folder) {
  using namespace rankgauge::binding;
  int rank = 0;
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int channel = socket(AF_UNIX, SOCK_STREAM, 0);
  if (!joinJavaRank(channel, folder, rank)) {
    perror("cannot reach the Java rank");
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  serve(channel);
  return MPI_Finalize();
}
