// Ways to use files and memory, by the argument's name. It works in the current folder.
#include <dirent.h>
#include <fcntl.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <unistd.h>

#include "../../../include/rankgauge.h"

static int rank;
static char data[8 << 20];
static long failures;

static void work(double seconds) {
  for (const double start = MPI_Wtime(); MPI_Wtime() - start < seconds;) {
  }
}

static int open_own(const char* stem) {
  char name[64];
  (void)snprintf(name, sizeof name, "%s-%d", stem, rank);
  return open(name, O_CREAT | O_RDWR | O_TRUNC, 0600);
}

static MPI_File open_shared(void) {
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "shared", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  return file;
}

// Every interface, with descriptors that are reused and duplicated.
static void counted(void) {
  const int file = open_own("posix");
  const struct iovec parts[2] = {{data, 10}, {data, 20}};
  failures += write(file, data, 100) + pwrite(file, data, 7, 3) + writev(file, parts, 2) != 137;
  failures += pread(file, data, 1000, 30) != 100;
  int ends[2] = {-1, -1};
  failures += fsync(file) != 0 || pipe(ends) != 0;
  failures += dup2(ends[1], file) != file || write(file, data, 5) != 5;
  close(file);
  FILE* stream = fopen(rank == 0 ? "stdio-0" : "stdio-1", "w+");
  for (int line = 0; line < 1000; ++line) (void)fprintf(stream, "%9d\n", line);
  rewind(stream);
  while (fgets(data, 100, stream) != NULL) {
  }
  (void)fclose(stream);
  failures += pipe(ends) != 0 || write(ends[1], data, 5) != 5 || read(ends[0], data, 5) != 5;
  // The C library closes these two descriptors itself.
  stream = fopen(rank == 0 ? "stdio-0" : "stdio-1", "r");
  failures += freopen("missing/file", "r", stream) != NULL;
  failures += pipe(ends) != 0 || write(ends[1], data, 5) != 5 || read(ends[0], data, 5) != 5;
  DIR* folder = opendir(".");
  failures += fsync(dirfd(folder)) != 0 || closedir(folder) != 0;
  MPI_File shared = open_shared();
  MPI_File_write_at_all(shared, 4000L * rank, data, 1000, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_read_at(shared, 4000L * rank, data, 50, MPI_BYTE, MPI_STATUS_IGNORE);
  MPI_File_close(&shared);
}

static int goes_on(double start) {
  int all = MPI_Wtime() - start < 0.4;
  MPI_Bcast(&all, 1, MPI_INT, 0, MPI_COMM_WORLD);
  return all;
}

static void one_writer(void) {
  const int file = open("all", O_CREAT | O_WRONLY, 0600);
  for (const double start = MPI_Wtime(); goes_on(start); work(0.0001))
    failures += rank == 0 && pwrite(file, data, sizeof data, 0) < 0;
}

static void tiny(void) {
  const int file = open_own("tiny");
  for (const double start = MPI_Wtime(); MPI_Wtime() - start < 0.4;)
    failures += write(file, data, 8) < 0;
}

static void syncs(void) {
  const int file = open_own("synced");
  for (const double start = MPI_Wtime(); goes_on(start);)
    failures += pwrite(file, data, 8192, 0) < 0 || fsync(file) != 0;
}

static void collective(void) {
  MPI_File file = open_shared();
  for (const double start = MPI_Wtime(); goes_on(start);) {
    MPI_File_write_at_all(file, (MPI_Offset)sizeof data * rank, data, sizeof data, MPI_BYTE,
                          MPI_STATUS_IGNORE);
  }
  MPI_File_close(&file);
}

static void in_region(void) {
  tiny();
  const int file = open_own("stored");
  rankgauge_start("store");
  for (int step = 0; step < 50; ++step) failures += pwrite(file, data, sizeof data, 0) < 0;
  rankgauge_stop("store");
}

static int handlers_file;

static void write_in_handler(int signal) { failures += pwrite(handlers_file, &signal, 1, 0) != 1; }

// The handler interrupts the probe wherever it is, for long enough that the samples are thinned
// out.
static void signalled(void) {
  handlers_file = open_own("signalled");
  const struct sigaction action = {.sa_handler = write_in_handler, .sa_flags = SA_RESTART};
  const struct itimerval often = {{0, 50}, {0, 50}};
  const struct itimerval never = {{0, 0}, {0, 0}};
  failures += sigaction(SIGALRM, &action, NULL) != 0 || setitimer(ITIMER_REAL, &often, NULL) != 0;
  for (int part = 0; part < 6; ++part) {
    for (const double start = MPI_Wtime(); goes_on(start);) work(0.00002);
  }
  failures += setitimer(ITIMER_REAL, &never, NULL) != 0;
}

// Of 3 bytes each.
static void many(void) {
  for (int step = 0; step < 3000; ++step) {
    char stem[32];
    (void)snprintf(stem, sizeof stem, "step%d", step);
    const int file = open_own(stem);
    failures += write(file, data, 3) != 3 || close(file) != 0;
  }
}

static void* volatile kept;

static void take_memory(size_t bytes) {
  void* more = malloc(bytes);
  kept = memset(more, 1, bytes);
}

static void leaks(void) {
  for (int step = 0; step < 150; ++step) {
    take_memory(rank == 1 ? 1 << 19 : 1);
    work(0.01);
    MPI_Barrier(MPI_COMM_WORLD);
  }
}

static void gathers(void) {
  take_memory(rank == 1 ? 200 << 20 : 1);
  MPI_Barrier(MPI_COMM_WORLD);
  work(1);
}

// The test has put that file in the place of /proc/vmstat.
static void killed(void) {
  gathers();
  const int counts = open("vmstat", O_WRONLY);
  if (rank == 1 && write(counts, "oom_kill 1\n", 11) == 11) (void)raise(SIGKILL);
  MPI_Barrier(MPI_COMM_WORLD);
}

static void short_sleeps(void) {
  double slept = 0;
  for (int step = 0; step < 1500; ++step) {
    work(rank == 1 ? 0.0001 : 0);
    const double start = MPI_Wtime();
    if (rank == 1) usleep(150);
    slept += MPI_Wtime() - start;
    MPI_Barrier(MPI_COMM_WORLD);
    work(rank == 0 ? 0.0001 : 0);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  if (rank == 1) printf("%f\n", slept);
}

static const struct {
  const char* name;
  void (*play)(void);
} CASES[] = {{"counted", counted},     {"one-writer", one_writer}, {"tiny", tiny},
             {"syncs", syncs},         {"collective", collective}, {"many", many},
             {"signalled", signalled}, {"in-region", in_region},   {"leaks", leaks},
             {"gathers", gathers},     {"killed", killed},         {"short-sleeps", short_sleeps}};

int main(int count, char** arguments) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (size_t i = 0; count == 2 && i < sizeof CASES / sizeof *CASES; ++i) {
    if (strcmp(CASES[i].name, arguments[1]) == 0) CASES[i].play();
  }
  MPI_Finalize();
  return failures > 0;
}
