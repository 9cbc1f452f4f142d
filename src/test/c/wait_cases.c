// Single cases of waiting and of traffic, by the argument's name.
#include <mpi.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "../../../include/rankgauge.h"

static int rank;
static char data[2][1000];

static void work(double seconds) {
  for (const double start = MPI_Wtime(); MPI_Wtime() - start < seconds;) {
  }
}

// Rank 1 works for 0.4 s, and rank 0 tests until then, with so much work between its tests.
static void test_between(double seconds) {
  if (rank == 1) {
    work(0.4);
    MPI_Send(data[0], 1, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    return;
  }
  MPI_Request request;
  MPI_Irecv(data[0], 1, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &request);
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), !done;) {
    if (seconds > 0) work(seconds);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void only_polls(void) { test_between(0); }
static void works_briefly(void) { test_between(20e-6); }
static void works_long(void) { test_between(2e-3); }

static void slow_start(void) {
  work(rank == 1 ? 0.065 : 0);
  for (int step = 0; step < 100; ++step) {
    MPI_Barrier(MPI_COMM_WORLD);
    work(0.005);
  }
}

static void slow_end(void) {
  for (int step = 0; step < 100; ++step) {
    work(0.005);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  work(rank == 1 ? 0.08 : 0);
}

static void take_turns(int steps) {
  for (int step = 0; step < steps; ++step) {
    work(step % 2 == rank ? 0.006 : 0.002);
    MPI_Barrier(MPI_COMM_WORLD);
  }
}

static void killed(void) {
  take_turns(150);
  if (rank == 1) (void)raise(SIGKILL);
  MPI_Barrier(MPI_COMM_WORLD);
}

// Long enough for the samples to be thinned twice.
static void long_job(void) { take_turns(450); }

static void regions(void) {
  rankgauge_start("outer");
  rankgauge_start("turns");
  take_turns(60);
  rankgauge_stop("turns");
  rankgauge_start("brief");
  take_turns(0);
  MPI_Barrier(MPI_COMM_WORLD);
  rankgauge_stop("brief");
  rankgauge_start("even");
  for (int step = 0; step < 60; ++step) {
    work(0.006);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  rankgauge_stop("even");
  rankgauge_stop("outer");
}

static void pass_on(MPI_Comm comm, int bytes) {
  int own = 0;
  MPI_Comm_rank(comm, &own);
  MPI_Sendrecv(data[0], bytes, MPI_BYTE, (own + 1) % 3, 0, data[1], bytes, MPI_BYTE, MPI_ANY_SOURCE,
               0, comm, MPI_STATUS_IGNORE);
}

// On three ranks, each sends 3 messages of 1,020 bytes in all to the next, and 1 of 100 bytes back.
static void traffic(void) {
  // MPI gives the second communicator the handle of the first.
  for (int order = 1; order >= -1; order -= 2) {
    MPI_Comm comm;
    MPI_Comm_split(MPI_COMM_WORLD, 0, order * rank, &comm);
    pass_on(comm, order == 1 ? 1000 : 100);
    MPI_Comm_free(&comm);
  }
  MPI_Request request;
  MPI_Send_init(data[0], 10, MPI_BYTE, (rank + 1) % 3, 0, MPI_COMM_WORLD, &request);
  for (int round = 0; round < 2; ++round) {
    MPI_Start(&request);
    MPI_Recv(data[1], 10, MPI_BYTE, (rank + 2) % 3, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    // NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): it does not know persistent requests.
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Request_free(&request);
  MPI_Send(data[0], 7, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
  MPI_Bcast(data[0], 9, MPI_BYTE, 0, MPI_COMM_WORLD);
}

// Ranks 0 and 1 are one side, and rank 2 is the other, and late.
static void across_groups(void) {
  MPI_Comm side;
  MPI_Comm both;
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &side);
  MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, rank < 2 ? 2 : 0, 0, &both);
  if (rank == 2) usleep(300000);
  MPI_Allreduce(data[0], data[1], 1, MPI_BYTE, MPI_BOR, both);
  if (rank == 2) MPI_Send(data[0], 5, MPI_BYTE, 1, 0, both);
  if (rank == 1) MPI_Recv(data[0], 5, MPI_BYTE, 0, 0, both, MPI_STATUS_IGNORE);
  MPI_Comm_free(&both);
  MPI_Comm_free(&side);
}

// Both ranks test 100,000 times for each message.
static void tests_often(void) {
  for (int step = 0; step < 20; ++step) {
    for (int test = 0, found = 0; test < 100000; ++test)
      MPI_Iprobe(1 - rank, 1, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    MPI_Sendrecv_replace(data[0], 8, MPI_BYTE, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
  }
}

// Rank 0 sleeps and tests each request in turn, of which one is null and one inactive.
static void tests_each(void) {
  if (rank == 1) {
    test_between(0);
    return;
  }
  MPI_Request requests[3] = {MPI_REQUEST_NULL};
  MPI_Send_init(data[1], 1, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Irecv(data[0], 1, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &requests[2]);
  for (int done = 0; !done; usleep(200)) {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 3; ++i) MPI_Test(&requests[i], &done, MPI_STATUS_IGNORE);
  }
  MPI_Request_free(&requests[1]);
}

// After one test that fails, rank 0 works in tiny pieces between queries.
static void works_between_queries(void) {
  int found = 0;
  MPI_Iprobe(1 - rank, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  for (const double start = MPI_Wtime(); MPI_Wtime() - start < 0.3; work(1e-6)) {
    if (rank == 0) MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  }
}

// Rank 0 waits for two messages. Rank 1 has sent its own at once, and rank 2 is late.
static void one_of_two_is_late(void) {
  for (int step = 0, found = 0; step < 15; ++step) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    for (int i = 0; rank == 0 && i < 2; ++i)
      MPI_Irecv(data[i], 1, MPI_BYTE, i + 1, 0, MPI_COMM_WORLD, &requests[i]);
    // NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): it does not follow the loop.
    if (rank == 0) MPI_Waitall(2, requests, statuses);
    for (int piece = 0; rank == 2 && piece < 10; ++piece) {
      for (const double start = MPI_Wtime(); MPI_Wtime() - start < 0.002;) work(1e-5);
      if (piece % 2 == 0) MPI_Comm_rank(MPI_COMM_WORLD, &rank);
      if (piece % 2 == 1) MPI_Iprobe(0, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    }
    if (rank > 0) MPI_Send(data[0], 1, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    if (rank == 1) usleep(15000);
    MPI_Barrier(MPI_COMM_WORLD);
  }
}

static char large[2][100][1 << 17];

static void many_large(void) {
  MPI_Request requests[200];
  MPI_Status statuses[200];
  for (int step = 0; step < 100; ++step) {
    for (int i = 0; i < 100; ++i) {
      MPI_Irecv(large[0][i], 1 << 17, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, &requests[i]);
      MPI_Isend(large[1][i], 1 << 17, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, &requests[100 + i]);
    }
    MPI_Waitall(200, requests, statuses);
  }
}

// Rank 1 starts its send first, and works while rank 0 receives it.
static void overlapped(void) {
  for (int step = 0; step < 200; ++step) {
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == 0) MPI_Recv(large, sizeof large, MPI_BYTE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1) MPI_Isend(large, sizeof large, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request);
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), !done;) work(1e-5);
  }
}

static void puts_and_works(void) {
  MPI_Win window;
  char* memory = NULL;
  MPI_Win_allocate(sizeof large, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
  MPI_Win_lock_all(0, window);
  for (int step = 0; step < 150; ++step) {
    MPI_Put(large, sizeof large, MPI_BYTE, 1 - rank, 0, sizeof large, MPI_BYTE, window);
    MPI_Win_flush(1 - rank, window);
    work(step == 0 ? 0.001 * rank : 0.001);
  }
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

// Rank 0 polls tightly for a message that never comes, and between such bursts works as long as
// rank 1.
static void polls_in_bursts(void) {
  MPI_Request request;
  MPI_Irecv(data[0], 1, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, &request);
  for (int burst = 0; burst < 100; ++burst) {
    for (int poll = 0, done = 0; rank == 0 && poll < 3000; ++poll)
      MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    work(0.004);
  }
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

// As test_between, but rank 0 spins at first, and then sleeps between its tests.
static void backs_off(void) {
  if (rank == 1) {
    test_between(0);
    return;
  }
  work(0.2);
  MPI_Request request;
  MPI_Irecv(data[0], 1, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &request);
  for (int done = 0, polls = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), !done; ++polls) {
    if (polls > 30) usleep(2000);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void only_calls(void) {
  for (int call = 0; call < 3000000; ++call) MPI_Comm_rank(MPI_COMM_WORLD, &rank);
}

static void brief(void) { take_turns(1); }

static const struct {
  const char* name;
  void (*play)(void);
} CASES[] = {{"only-polls", only_polls},
             {"works-briefly", works_briefly},
             {"works-long", works_long},
             {"slow-start", slow_start},
             {"slow-end", slow_end},
             {"killed", killed},
             {"long", long_job},
             {"regions", regions},
             {"traffic", traffic},
             {"across-groups", across_groups},
             {"brief", brief},
             {"tests-often", tests_often},
             {"tests-each", tests_each},
             {"works-between-queries", works_between_queries},
             {"one-of-two-is-late", one_of_two_is_late},
             {"polls-in-bursts", polls_in_bursts},
             {"backs-off", backs_off},
             {"only-calls", only_calls},
             {"many-large", many_large},
             {"overlapped", overlapped},
             {"puts", puts_and_works}};

int main(int count, char** arguments) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (size_t i = 0; count == 2 && i < sizeof CASES / sizeof *CASES; ++i) {
    if (strcmp(CASES[i].name, arguments[1]) == 0) CASES[i].play();
  }
  MPI_Finalize();
  return 0;
}
