// Computes in a library, and then writes another over its file, as a code generator does. Built
// with -DWORK=NAME, it is such a library.
#ifdef WORK

double WORK(double value) {
  for (int i = 0; i < 100000; ++i) value = value * 0.5 + i;
  return value;
}

#else

#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char bytes[1 << 20];

int main(int count, char** names) {
  MPI_Init(NULL, NULL);
  for (int step = 0; step < 12; ++step) {
    FILE* from = fopen(names[1 + step % (count - 1)], "r");
    FILE* to = fopen("generated.so", "w");
    usleep(40000);
    (void)fwrite(bytes, 1, fread(bytes, 1, sizeof bytes, from), to);
    if (fclose(from) != 0 || fclose(to) != 0) return 1;
    void* library = dlopen("./generated.so", RTLD_NOW);
    void* found = dlsym(library, names[1 + step % (count - 1)]);
    double (*work)(double) = NULL;
    memcpy(&work, &found, sizeof work);
    for (const double start = MPI_Wtime(); MPI_Wtime() - start < 0.04;) work(1);
    dlclose(library);
  }
  MPI_Finalize();
  return 0;
}

#endif
