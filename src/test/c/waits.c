// Planted waits. Usage: waits KIND PATTERN, where the pattern says who is late: `one` (rank 1),
// `each-pair` (the odd ranks), `turns` or `none`. Rank 0 prints the factors that follow from the
// work that the ranks have timed themselves, and the line of the call that waits.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "../../../include/rankgauge.h"

#define WAITING(call) (waiting_line = __LINE__, call)

enum { MOST_STEPS = 4000, MOST_RANKS = 4, LATE = 1, LARGE = 2 << 20 };

// Whose work a rank's step cannot end without.
enum needs { ALL, LATE_RANK, PARTNER, PREVIOUS };

static int rank, size, partner, waiting_line;
static double works[MOST_STEPS], all_works[MOST_RANKS][MOST_STEPS];
static char sent[LARGE], received[LARGE];
static MPI_Comm pair, ring;
static MPI_Win window;
static MPI_Request persistent[2];

// Not MPI_Wtime, whose clock a test may have shifted.
static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC_RAW, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// More than two ranks sleep, so that two cores are enough.
static double work(double seconds) {
  const double start = now();
  if (size > 2) usleep((useconds_t)(seconds * 1e6));
  while (now() - start < seconds) {
  }
  return now() - start;
}

static void send_late(void) {
  for (int to = 0; to < size; ++to) {
    if (to != LATE) MPI_Send(sent, 8, MPI_BYTE, to, 0, MPI_COMM_WORLD);
  }
}

static void late_sender(void) {
  if (rank == LATE) return send_late();
  WAITING(MPI_Recv(received, 8, MPI_BYTE, LATE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
}

static void late_receiver(void) {
  if (rank == LATE) MPI_Recv(received, 8, MPI_BYTE, partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank != LATE) WAITING(MPI_Ssend(sent, 8, MPI_BYTE, LATE, 0, MPI_COMM_WORLD));
}

static void barrier(void) { WAITING(MPI_Barrier(MPI_COMM_WORLD)); }

static void allreduce(void) {
  WAITING(MPI_Allreduce(sent, received, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD));
}

static void broadcast(void) { WAITING(MPI_Bcast(sent, 8, MPI_BYTE, LATE, MPI_COMM_WORLD)); }

static void reduce(void) {
  WAITING(MPI_Reduce(sent, received, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD));
}

static void within_pairs(void) {
  WAITING(MPI_Allreduce(sent, received, 1, MPI_INT, MPI_SUM, pair));
}

static void neighbors(void) {
  WAITING(MPI_Neighbor_allgather(sent, 1, MPI_INT, received, 1, MPI_INT, ring));
}

static void start_exchange(int bytes, MPI_Request* requests) {
  MPI_Irecv(received, bytes, MPI_BYTE, partner, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(sent, bytes, MPI_BYTE, partner, 0, MPI_COMM_WORLD, &requests[1]);
}

static void exchange(int bytes) {
  MPI_Request requests[2];
  start_exchange(bytes, requests);
  WAITING(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
}

static void non_blocking(void) { exchange(8); }
static void medium(void) { exchange(64 << 10); }
static void large(void) { exchange(LARGE); }

static void started_again(void) {
  MPI_Startall(2, persistent);
  // NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): it does not know persistent requests.
  WAITING(MPI_Waitall(2, persistent, MPI_STATUSES_IGNORE));
}

static void wildcard(void) {
  MPI_Request request;
  // Its ranks are in the reverse order of the world's.
  MPI_Irecv(received, 8, MPI_BYTE, MPI_ANY_SOURCE, 0, pair, &request);
  MPI_Send(sent, 8, MPI_BYTE, rank % 2, 0, pair);
  WAITING(MPI_Wait(&request, MPI_STATUS_IGNORE));
}

static void started_collective(void) {
  MPI_Request request;
  MPI_Iallreduce(sent, received, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
  WAITING(MPI_Wait(&request, MPI_STATUS_IGNORE));
}

static void fence(void) {
  MPI_Put(sent, 8, MPI_BYTE, partner, 0, 8, MPI_BYTE, window);
  WAITING(MPI_Win_fence(0, window));
}

static void polling(void) {
  MPI_Request requests[2];
  start_exchange(8, requests);
  for (int done = 0; !done;) WAITING(MPI_Testall(2, requests, &done, MPI_STATUSES_IGNORE));
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void sleepy_polling(void) {
  if (rank == LATE) return send_late();
  int found = 0;
  while (WAITING(MPI_Iprobe(LATE, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE)), !found)
    usleep(200);
  MPI_Recv(received, 8, MPI_BYTE, LATE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

// The ranks before the late one need nothing, and each later one waits for the one before it.
static void chain(void) {
  if (rank > LATE)
    WAITING(MPI_Recv(received, 8, MPI_BYTE, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
  if (rank >= LATE && rank + 1 < size) MPI_Send(sent, 8, MPI_BYTE, rank + 1, 0, MPI_COMM_WORLD);
}

static const struct kind {
  const char* name;
  void (*communicate)(void);
  enum needs needs;
  // Of the rank that is not late.
  double seconds;
} KINDS[] = {{"sender", late_sender, LATE_RANK, 0.003},
             {"receiver", late_receiver, ALL, 0.003},
             {"barrier", barrier, ALL, 0.003},
             {"allreduce", allreduce, ALL, 0.003},
             {"broadcast", broadcast, LATE_RANK, 0.003},
             {"reduce", reduce, LATE_RANK, 0.003},
             {"pairs", within_pairs, PARTNER, 0.003},
             {"neighbors", neighbors, ALL, 0.003},
             {"non-blocking", non_blocking, PARTNER, 0.003},
             {"medium", medium, PARTNER, 0.0005},
             {"large", large, PARTNER, 0.001},
             {"persistent", started_again, PARTNER, 0.003},
             {"wildcard", wildcard, PARTNER, 0.003},
             {"iallreduce", started_collective, ALL, 0.003},
             {"fence", fence, ALL, 0.003},
             {"polling", polling, PARTNER, 0.003},
             {"sleepy", sleepy_polling, LATE_RANK, 0.003},
             {"chain", chain, PREVIOUS, 0.003},
             // Two steps last exactly as long as four steps of the samples.
             {"periodic", barrier, ALL, 0.000262144 / 2}};

static int is_needed(enum needs needs, int by, int other) {
  if (needs == ALL || other == by) return 1;
  if (needs == PREVIOUS) return other >= LATE && other < by;
  return other == (needs == PARTNER ? by ^ 1 : LATE);
}

// On a network that costs nothing.
static double ideal_time(enum needs needs, int steps) {
  double done[MOST_RANKS] = {0};
  double last = 0;
  for (int step = 0; step < steps; ++step) {
    double ready[MOST_RANKS] = {0};
    for (int r = 0; r < size; ++r) ready[r] = done[r] + all_works[r][step];
    for (int r = 0; r < size * size; ++r) {
      if (is_needed(needs, r / size, r % size) && ready[r % size] > done[r / size])
        done[r / size] = ready[r % size];
      if (done[r / size] > last) last = done[r / size];
    }
  }
  return last;
}

static void print_factors(enum needs needs, int steps, double elapsed) {
  MPI_Gather(works, MOST_STEPS, MPI_DOUBLE, all_works, MOST_STEPS, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &elapsed, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &waiting_line, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  if (rank != 0) return;
  double most = 0;
  double mean = 0;
  for (int r = 0; r < size; ++r) {
    double useful = 0;
    for (int step = 0; step < steps; ++step) useful += all_works[r][step];
    most = useful > most ? useful : most;
    mean += useful / size;
  }
  const double ideal = ideal_time(needs, steps);
  printf("{\"serialization\": %f, \"transfer\": %f, \"balance\": %f, \"line\": %d}\n", most / ideal,
         ideal / elapsed, mean / most, waiting_line);
}

static void prepare(const struct kind* kind) {
  const int periodic = 1;
  partner = rank ^ 1;
  memset(sent, 1, LARGE);
  memset(received, 1, LARGE);
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, -rank, &pair);
  MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &periodic, 0, &ring);
  MPI_Recv_init(received, 8, MPI_BYTE, partner, 0, MPI_COMM_WORLD, &persistent[0]);
  MPI_Send_init(sent, 8, MPI_BYTE, partner, 0, MPI_COMM_WORLD, &persistent[1]);
  if (kind->communicate == fence) {
    MPI_Win_create(received, 8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
  }
  kind->communicate();
  MPI_Barrier(MPI_COMM_WORLD);
}

int main(int count, char** arguments) {
  const struct kind* kind = NULL;
  for (size_t i = 0; count == 3 && i < sizeof KINDS / sizeof *KINDS; ++i) {
    if (strcmp(KINDS[i].name, arguments[1]) == 0) kind = &KINDS[i];
  }
  if (kind == NULL) return 2;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  prepare(kind);
  // Ranks that share cores answer late, which matters less beside longer steps.
  const double seconds = kind->seconds * (size > 2 ? 5 : 1);
  const int steps = 2 * (int)(0.15 / seconds);
  rankgauge_start("steps");
  const double start = now();
  for (int step = 0; step < steps; ++step) {
    const int late = arguments[2][0] == 'o' ? LATE : arguments[2][0] == 't' ? step % 2 : -1;
    const int is_late = rank == late || (arguments[2][0] == 'e' && rank % 2 == LATE);
    works[step] = work(seconds * (is_late ? 3 : 1));
    kind->communicate();
  }
  const double elapsed = now() - start;
  rankgauge_stop("steps");
  print_factors(kind->needs, steps, elapsed);
  if (kind->communicate == fence) MPI_Win_free(&window);
  for (int i = 0; i < 2; ++i) MPI_Request_free(&persistent[i]);
  MPI_Comm_free(&pair);
  MPI_Comm_free(&ring);
  MPI_Finalize();
  return 0;
}
