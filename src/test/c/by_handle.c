// Opens the MPI library that its argument names, and calls it through the handle, as Julia does. It
// first opens and closes it, as programs that look for an MPI do.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

typedef int Function(uintptr_t, uintptr_t);

int main(int count, char** arguments) {
  printf("MPI before it is opened: %d\n", dlsym(NULL, "MPI_Init") != NULL);
  void* mpi = count > 1 ? dlopen(arguments[1], RTLD_NOW) : NULL;
  if (mpi == NULL) return 1;
  struct link_map* library = NULL;
  dlinfo(mpi, RTLD_DI_LINKMAP, (void*)&library);
  char* nearItsEnd = (char*)library->l_ld - ((uintptr_t)library->l_ld & 0xFFFFU);
  dlclose(mpi);
  // It must now come back a little lower, with other code where its functions were.
  (void)mmap(nearItsEnd, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
  mpi = dlopen(arguments[1], RTLD_NOW);
  // Open MPI's world is an address, MPICH's a number, and so is that of the standard ABI.
  uintptr_t world = (uintptr_t)dlsym(mpi, "ompi_mpi_comm_world");
  if (world == 0) world = dlsym(mpi, "MPIR_Dup_fn") != NULL ? 0x44000000 : 0x101;
  ((Function*)dlsym(mpi, "MPI_Init"))(0, 0);
  ((Function*)dlsym(mpi, "MPI_Barrier"))(world, 0);
  printf("MPI is global: %d\n", dlsym(NULL, "MPI_Init") != NULL);
  return ((Function*)dlsym(mpi, "MPI_Finalize"))(0, 0);
}
