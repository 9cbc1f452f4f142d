// Legal programs that a profiler can break. The argument names one; each makes three barriers too.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#include <dlfcn.h>
#include <errno.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

extern int MPI_Allreduce_c(const void*, void*, MPI_Count, MPI_Datatype, MPI_Op, MPI_Comm)
    __attribute__((weak));

static int rank;
static int size;
static char* program;
static volatile sig_atomic_t childSignals;

static void countChild(int signal) { childSignals += signal == SIGCHLD; }

static void optional(void) {
  int ranks = 1;
  const int found = dlsym(RTLD_DEFAULT, "MPI_Session_init") != NULL;
  if (MPI_Allreduce_c) MPI_Allreduce_c(MPI_IN_PLACE, &ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("sessions %d, large counts %d\n", found, ranks);
}

static void wildcard(void) {
  int value = 7 * rank;
  if (rank > 0) MPI_Send(&value, 1, MPI_INT, 0, rank, MPI_COMM_WORLD);
  for (int left = size - 1; rank == 0 && left > 0; left--) {
    int more = -1;
    MPI_Recv(&more, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    value += more;
  }
  if (rank == 0) printf("total %d\n", value);
}

static int sayGoodbye(MPI_Comm comm, int key, void* value, void* state) {
  (void)comm, (void)value, (void)state;
  return MPI_Send(&key, 1, MPI_INT, 1, 5, MPI_COMM_WORLD);
}

static void talkAtFinalize(MPI_Comm carrier) {
  int key = 0;
  if (rank == 0) {
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, sayGoodbye, &key, NULL);
    MPI_Comm_set_attr(carrier, key, NULL);
  } else {
    MPI_Recv(&key, 1, MPI_INT, 0, 5, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    puts("goodbye");
  }
}

static void callback(void) { talkAtFinalize(MPI_COMM_SELF); }

static void worldCallback(void) { talkAtFinalize(MPI_COMM_WORLD); }

static long statusKibibytes(const char* label) {
  FILE* status = fopen("/proc/self/status", "r");
  long kibibytes = -1;
  for (char line[256]; fgets(line, sizeof line, status) != NULL;) {
    if (strncmp(line, label, strlen(label)) == 0) kibibytes = atol(line + strlen(label));
  }
  fclose(status);
  return kibibytes;
}

// Writes what it finds to a file, since sizes differ a little from launch to launch.
static void memory(void) {
  const long mapped = statusKibibytes("VmSize:");
  const int locked = mlockall(MCL_CURRENT) == 0;
  FILE* file = fopen("memory", "w");
  fprintf(file, "%ld %ld", mapped, locked ? statusKibibytes("VmRSS:") : 0);
  fclose(file);
}

static void communicators(void) {
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  int made = 0;
  for (MPI_Comm more; made < 70000 && MPI_Comm_dup(MPI_COMM_SELF, &more) == MPI_SUCCESS;) made++;
  if (rank == 0) printf("%d communicators\n", made);
}

static void children(void) {
  usleep(100000);
  const int none = waitpid(-1, NULL, WNOHANG | __WALL) < 0 && errno == ECHILD;
  printf("%d signals, no child %d\n", childSignals, none);
}

static void forks(void) {
  fflush(stdout);
  const pid_t child = fork();
  if (child == 0) exit(3);
  int status = 0;
  waitpid(child, &status, 0);
  printf("child %d\n", WEXITSTATUS(status));
}

static void state(void) {
  if (rank > 0) return;
  for (char** entry = environ; *entry != NULL; entry++) {
    printf("%.*s=\n", (int)strcspn(*entry, "="), *entry);
  }
  FILE* status = fopen("/proc/self/status", "r");
  for (char line[256]; fgets(line, sizeof line, status) != NULL;) {
    if (strncmp(line, "SigBlk", 6) == 0 || strncmp(line, "SigIgn", 6) == 0) fputs(line, stdout);
  }
  fclose(status);
}

static void spawn(void) {
  MPI_Comm other;
  MPI_Comm_get_parent(&other);
  const int isChild = other != MPI_COMM_NULL;
  char* arguments[] = {"spawn", NULL};
  if (!isChild) {
    MPI_Comm_spawn(program, arguments, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other,
                   MPI_ERRCODES_IGNORE);
  }
  MPI_Comm_disconnect(&other);
  if (isChild) sleep(1);
}

static void removal(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  // By then the other rank has left its part, and no longer writes into the folder.
  if (rank == 0) system("sleep 0.3; rm -rf out");
}

static void nothing(void) {}

static void finalize(void) { MPI_Finalize(); }

int main(int count, char** arguments) {
  static const struct {
    const char* name;
    void (*run)(void);
  } programs[] = {{"optional", optional}, {"wildcard", wildcard},
                  {"callback", callback}, {"world-callback", worldCallback},
                  {"memory", memory},     {"communicators", communicators},
                  {"children", children}, {"forks", forks},
                  {"state", state},       {"spawn", spawn},
                  {"removal", removal}};
  const char* name = count > 1 ? arguments[1] : "";
  void (*run)(void) = nothing;
  for (size_t i = 0; i < sizeof programs / sizeof *programs; i++) {
    if (strcmp(name, programs[i].name) == 0) run = programs[i].run;
  }
  program = arguments[0];
  if (run == children) signal(SIGCHLD, countChild);
  if (count > 2 && run == children) prctl(PR_SET_CHILD_SUBREAPER, 1);
  const int fromExit = strcmp(name, "atexit") == 0;
  if (fromExit) atexit(finalize);
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  // Called through its address, which the loader binds at the start.
  int (*volatile barrier)(MPI_Comm) = MPI_Barrier;
  for (int i = 0; i < 3; i++) barrier(MPI_COMM_WORLD);
  run();
  if (!fromExit) MPI_Finalize();
  return strcmp(name, "fails-late") == 0 ? 5 : 0;
}
