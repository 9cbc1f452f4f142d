// Jobs that hang, and jobs that only seem to. The first argument names the case, and a second one
// the seconds of healthy work before it. Tests find the lines by the comments at their ends.
#include <fcntl.h>
#include <mpi.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { kLarge = 1 << 20, kHalo = 40 };

static int rank;
static int size;
static int next;
static int previous;
static double out[kLarge];
static double in[2 * kLarge];
static MPI_Comm world;

// A case that is healthy goes on until the test makes this file.
static int mayGoOn(void) { return access("go", F_OK) == 0; }

__attribute__((noinline)) static void spin(void) {
  for (volatile long turn = 1; turn % 100000000 != 0 || !mayGoOn(); ++turn) continue;  // spin
}

static void sleepOn(void) {
  while (!mayGoOn()) usleep(700000);  // sleep
}

static void receive(int from, int tag, MPI_Comm comm) {
  MPI_Recv(in, kLarge, MPI_DOUBLE, from, tag, comm, MPI_STATUS_IGNORE);  // receive
}

static void send(int count, int to, int tag, MPI_Comm comm) {
  MPI_Send(out, count, MPI_DOUBLE, to, tag, comm);  // send
}

static void barrier(MPI_Comm comm) {
  MPI_Barrier(comm);  // barrier
}

static void exchange(int count, int sentTag, int tag) {
  MPI_Request requests[4];
  MPI_Irecv(in, count, MPI_DOUBLE, previous, tag, world, &requests[0]);
  MPI_Irecv(in + kLarge, count, MPI_DOUBLE, next, tag + 1, world, &requests[1]);
  MPI_Isend(out, count, MPI_DOUBLE, next, sentTag, world, &requests[2]);
  MPI_Isend(out, count, MPI_DOUBLE, previous, tag + 1, world, &requests[3]);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);  // exchange
}

// Every way of receiving, so that a hang after it shows whether the counts have stayed exact.
static void work(int step) {
  MPI_Request request;
  MPI_Message message;
  int found = 0;
  exchange(kHalo, 2 * step, 2 * step);
  MPI_Sendrecv_replace(in, 1, MPI_DOUBLE, next, 7, MPI_ANY_SOURCE, 7, world, MPI_STATUS_IGNORE);
  MPI_Irecv(in, 1, MPI_DOUBLE, previous, MPI_ANY_TAG, world, &request);
  send(1, next, 7, world);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Send_init(out, 1, MPI_DOUBLE, next, 7, world, &request);
  MPI_Start(&request);
  while (!found) MPI_Improbe(MPI_ANY_SOURCE, 7, world, &found, &message, MPI_STATUS_IGNORE);
  MPI_Mrecv(in, 1, MPI_DOUBLE, &message, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
  MPI_Irecv(in, 1, MPI_DOUBLE, MPI_ANY_SOURCE, 30000, world, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm copy;
  MPI_Comm_dup(world, &copy);
  barrier(copy);
  MPI_Comm_free(&copy);
  usleep(20000);
}

// With the ranks in reverse order.
static MPI_Comm reversed(void) {
  MPI_Comm comm;
  MPI_Comm_split(world, 0, -rank, &comm);
  return comm;
}

// Between the even ranks and the odd ones.
static MPI_Comm across(void) {
  MPI_Comm half;
  MPI_Comm both;
  MPI_Comm_split(world, rank % 2, 0, &half);
  MPI_Intercomm_create(half, 0, world, 1 - rank % 2, 5, &both);
  return both;
}

static void receives(void) { receive(previous, 7, world); }
static void sends(void) { send(kLarge, next, 7, world); }
static void wildcards(void) { receive(MPI_ANY_SOURCE, MPI_ANY_TAG, reversed()); }
static void intercomm(void) { receive(0, 7, across()); }
static void halo(void) { exchange(kLarge, rank == 1 ? 9 : 3, 3); }

static void tag(void) {
  if (rank == 0) receive(1, 7, world);
  if (rank == 1) send(kLarge, 0, 8, world);
}

static void smallTag(void) {
  if (rank == 0) receive(1, 7, world);
  if (rank == 1) send(1, 0, 8, world);
}

static void communicator(void) {
  MPI_Comm other = reversed();
  MPI_Comm_set_name(other, "other");
  if (rank == 0) receive(1, 7, world);
  if (rank == 1) send(kLarge, size - 1, 7, other);
}

static void root(void) {
  MPI_Bcast(in, 1, MPI_DOUBLE, rank == 1 ? 0 : 1, world);  // root
}

static void collective(void) {
  if (rank == 1) MPI_Allreduce(out, in, 1, MPI_DOUBLE, MPI_SUM, world);  // allreduce
  if (rank != 1) MPI_Bcast(in, 1, MPI_DOUBLE, 1, world);                 // bcast
}

static void mixed(void) { rank == 1 ? receive(0, 7, world) : barrier(world); }

static void finalized(void) {
  MPI_Comm comm = reversed();
  if (rank != 1) barrier(comm);
  MPI_Comm_free(&comm);
}

static void exited(void) {
  if (rank == 1) exit(0);
  receive(1, 7, world);
}

static void polls(void) {
  MPI_Request request;
  int done = 0;
  MPI_Irecv(in, 1, MPI_DOUBLE, previous, 7, world, &request);
  while (!done && !mayGoOn()) MPI_Test(&request, &done, MPI_STATUS_IGNORE);  // poll
  send(1, next, 7, world);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void computes(void) {
  if (rank == 1) spin();
  barrier(world);
}

static void sleeps(void) {
  if (rank == 1) sleepOn();
  barrier(world);
}

static void reads(void) {
  char letter;
  if (rank == 1 && mkfifo("pipe", 0600) == 0) {
    const int file = open("pipe", O_RDWR);
    if (read(file, &letter, 1) != 1) exit(1);  // read
  }
  barrier(world);
}

static void crashes(void) {
  if (rank == 1) sleepOn();
  if (rank == 1) raise(SIGSEGV);
  barrier(world);
}

static void* sendLate(void* unused) {
  sleepOn();
  send(1, 0, 7, world);
  return unused;
}

static void* receiveAlone(void* unused) {
  receive(previous, 7, world);
  return unused;
}

static void lateThread(void) {
  pthread_t thread;
  if (rank == 1) pthread_create(&thread, NULL, sendLate, NULL);
  receive(previous + (rank == 0 ? 2 - size : 0), 7, world);
  if (next != 0) send(1, next, 7, world);
  if (rank == 1) pthread_join(thread, NULL);
}

static void joinedThread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, receiveAlone, NULL);
  pthread_join(thread, NULL);
}

// Ranks 0 and 1 could be taken for a cycle, but rank 2 will send.
static void lateWildcard(void) {
  if (rank == 0) receive(MPI_ANY_SOURCE, MPI_ANY_TAG, world);
  if (rank == 0) send(1, 1, 7, world);
  if (rank == 1) receive(0, 7, world);
  if (rank == 2) sleepOn();
  if (rank == 2) send(1, 0, 7, world);
}

// Rank 1 has done its part of rank 0's wait, and now waits for rank 0.
static void partlyDone(void) {
  MPI_Request requests[2];
  if (rank == 0) {
    MPI_Irecv(in, 1, MPI_DOUBLE, 1, 7, world, &requests[0]);
    MPI_Irecv(in + 1, 1, MPI_DOUBLE, 2, 7, world, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);  // partly
    send(1, 1, 7, world);
  }
  if (rank == 2) sleepOn();
  if (rank != 0) send(1, 0, 7, world);
  if (rank == 1) receive(0, 7, world);
}

// Rank 0 waits for `count` requests that rank 1 has served, and for one more from rank 2.
static void awaitWithLateOne(int count, MPI_Request* requests) {
  MPI_Irecv(in + kLarge, 1, MPI_DOUBLE, 2, 7, world, &requests[count]);
  MPI_Waitall(count + 1, requests, MPI_STATUSES_IGNORE);  // served
  send(1, 1, 9, world);
}

static void serveLate(void) {
  if (rank == 1) receive(0, 9, world);
  if (rank == 2) sleepOn();
  if (rank == 2) send(1, 0, 7, world);
}

// The tags leave the same remainder, and are sent in another order.
static void manyTags(void) {
  MPI_Request requests[5];
  for (int i = 0; i < 4 && rank == 0; ++i)
    MPI_Irecv(in + i, 1, MPI_DOUBLE, 1, 127 * i, world, &requests[i]);
  for (int i = 3; i > 0 && rank == 1; --i) send(1, 0, 127 * i, world);
  if (rank == 0) awaitWithLateOne(3, requests + 1);
  serveLate();
  if (rank == 1) send(1, 0, 0, world);
  if (rank == 0) MPI_Wait(requests, MPI_STATUS_IGNORE);
}

// The wildcard takes the message that would also fit the later receive.
static void wildcardFirst(void) {
  MPI_Request requests[3];
  if (rank == 0) MPI_Irecv(in, 1, MPI_DOUBLE, 1, MPI_ANY_TAG, world, &requests[1]);
  if (rank == 0) MPI_Irecv(in + 1, 1, MPI_DOUBLE, 1, 5, world, &requests[0]);
  if (rank == 0) awaitWithLateOne(1, requests + 1);
  if (rank == 1) send(1, 0, 5, world);
  serveLate();
  if (rank == 1) send(1, 0, 5, world);
  if (rank == 0) MPI_Wait(requests, MPI_STATUS_IGNORE);
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI sets the signature.
static int sendWhileCopied(MPI_Comm comm, int key, void* state, void* value, void* copy, int* has) {
  (void)key, (void)state, (void)value, (void)copy;
  if (rank == 1) send(1, 0, 5, comm);
  *has = 0;
  return MPI_SUCCESS;
}

static void callback(void) {
  MPI_Request requests[2];
  MPI_Comm copy;
  int key;
  MPI_Comm_create_keyval(sendWhileCopied, MPI_COMM_NULL_DELETE_FN, &key, NULL);
  MPI_Comm_set_attr(world, key, NULL);
  MPI_Comm_dup(world, &copy);
  if (rank == 0) MPI_Irecv(in, 1, MPI_DOUBLE, 1, 5, world, &requests[0]);
  if (rank == 0) awaitWithLateOne(1, requests);
  serveLate();
}

// Rank 0's first send has a receive, but is too large to end while rank 2 is outside MPI.
static void overlap(void) {
  MPI_Request requests[2];
  if (rank == 0) {
    MPI_Isend(out, 4096, MPI_DOUBLE, 2, 7, world, &requests[0]);
    MPI_Isend(out, 1, MPI_DOUBLE, 1, 1, world, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);  // overlap
    send(1, 1, 2, world);
  }
  for (int label = 2; label > 0 && rank == 1; --label) receive(0, label, world);
  if (rank == 2) {
    MPI_Irecv(in, 4096, MPI_DOUBLE, 0, 7, world, requests);
    sleepOn();
    MPI_Wait(requests, MPI_STATUS_IGNORE);
  }
}

static void startedCollective(void) {
  MPI_Request request;
  MPI_Iallreduce(out, in, kLarge, MPI_DOUBLE, MPI_SUM, world, &request);
  if (rank == 1) sleepOn();
  MPI_Wait(&request, MPI_STATUS_IGNORE);  // started
}

static sem_t rung;

static void ring(int number) {
  (void)number;
  mayGoOn() ? (void)sem_post(&rung) : (void)alarm(8);
}

static void* sendWhenRung(void* unused) {
  while (sem_wait(&rung) != 0) continue;
  send(1, next, 7, world);
  return unused;
}

static void signalledThread(void) {
  pthread_t thread;
  sigset_t alarms;
  sem_init(&rung, 0, 0);
  signal(SIGALRM, ring);
  alarm(8);
  sigemptyset(&alarms);
  sigaddset(&alarms, SIGALRM);
  pthread_sigmask(SIG_BLOCK, &alarms, NULL);
  pthread_create(&thread, NULL, sendWhenRung, NULL);
  pthread_sigmask(SIG_UNBLOCK, &alarms, NULL);
  receive(previous, 7, world);
  pthread_join(thread, NULL);
}

// Each step has a tag of its own, so that every channel has had several.
// The probe knows the size of MPI_DOUBLE, however many other types there are.
static void manyTypes(void) {
  for (int length = 1; length <= 5000; ++length) {
    MPI_Datatype type;
    MPI_Type_contiguous(length, MPI_INT, &type);
    MPI_Type_commit(&type);
  }
  halo();
}

static void stepTags(void) {
  for (int step = 0; step < 400; ++step) exchange(1, 2 * step, 2 * step);
  halo();
}

// Within their halves the ranks have the numbers that a cycle of the world's would have.
static void lateAcross(void) {
  MPI_Comm both = across();
  if (rank == 0) receive(0, 7, both);
  if (rank == 1) receive(1, 7, both);
  if (rank == 2) sleepOn();
  if (rank != 0) send(1, 0, 7, both);
}

// First ranks 0 and 1 wait for rank 2, and then rank 2 for rank 0.
static void inTurn(void) {
  while (rank == 2 && access("turn", F_OK) != 0) usleep(100000);
  for (int other = 0; other < 2 && rank == 2; ++other) send(1, other, 7, world);
  receive(rank == 2 ? 0 : 2, 7, world);
  if (rank == 0) sleepOn();
  if (rank == 0) send(1, 2, 7, world);
}

// The test slows the network down.
static void transfer(void) {
  const char* asked = getenv("BYTES");
  const int count = asked == NULL ? 1 << 30 : (int)strtol(asked, NULL, 10);
  char* bytes = calloc(count, 1);
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank == 0) MPI_Isend(bytes, count, MPI_BYTE, 1, 7, world, &request);
  if (rank == 1) MPI_Recv(bytes, count, MPI_BYTE, 0, 7, world, MPI_STATUS_IGNORE);
  barrier(world);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  free(bytes);
}

// Rank 1 works twice as long as the others.
static void uneven(void) {
  for (int ends = 0; !ends; MPI_Allreduce(MPI_IN_PLACE, &ends, 1, MPI_INT, MPI_MAX, world)) {
    usleep(rank == 1 ? 40000 : 20000);
    ends = mayGoOn();
  }
}

static const struct {
  const char* name;
  void (*run)(void);
} kCases[] = {{"receives", receives},
              {"sends", sends},
              {"wildcards", wildcards},
              {"intercomm", intercomm},
              {"halo", halo},
              {"many-types", manyTypes},
              {"tag", tag},
              {"small-tag", smallTag},
              {"communicator", communicator},
              {"root", root},
              {"collective", collective},
              {"mixed", mixed},
              {"finalized", finalized},
              {"exited", exited},
              {"polls", polls},
              {"computes", computes},
              {"sleeps", sleeps},
              {"reads", reads},
              {"crashes", crashes},
              {"late-thread", lateThread},
              {"joined-thread", joinedThread},
              {"late-wildcard", lateWildcard},
              {"partly-done", partlyDone},
              {"many-tags", manyTags},
              {"wildcard-first", wildcardFirst},
              {"callback", callback},
              {"overlap", overlap},
              {"started-collective", startedCollective},
              {"signalled-thread", signalledThread},
              {"step-tags", stepTags},
              {"late-across", lateAcross},
              {"in-turn", inTurn},
              {"transfer", transfer},
              {"uneven", uneven}};

int main(int count, char** arguments) {
  int level = strstr(arguments[1], "thread") != NULL ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
  MPI_Init_thread(NULL, NULL, level, &level);
  world = MPI_COMM_WORLD;
  MPI_Comm_rank(world, &rank);
  MPI_Comm_size(world, &size);
  next = (rank + 1) % size;
  previous = (rank + size - 1) % size;
  const double end = MPI_Wtime() + (count > 2 ? strtod(arguments[2], NULL) : 0.1);
  for (int step = 0, ends = 0; !ends; MPI_Bcast(&ends, 1, MPI_INT, 0, world)) {
    work(step++ % 10000);
    ends = MPI_Wtime() > end;
  }
  if (rank == 0) close(creat("begun", 0600));
  for (size_t i = 0; i < sizeof kCases / sizeof kCases[0]; ++i) {
    if (strcmp(kCases[i].name, arguments[1]) == 0) kCases[i].run();
  }
  MPI_Finalize();  // finalize
  return 0;
}
