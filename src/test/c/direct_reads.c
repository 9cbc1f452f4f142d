// Tells of rank 1's first read of another process, and with KERNEL=refuses fails all of its reads.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static int is(const char* variable, const char* value) {
  const char* found = getenv(variable);
  return found != NULL && strcmp(found, value) == 0;
}

ssize_t process_vm_readv(pid_t process, const struct iovec* own, unsigned long own_count,
                         const struct iovec* other, unsigned long other_count,
                         unsigned long flags) {
  static int has_told;
  if (is("OMPI_COMM_WORLD_RANK", "1")) {
    if (has_told++ == 0) (void)dprintf(STDOUT_FILENO, "rank 1 reads directly\n");
    errno = EPERM;
    if (is("KERNEL", "refuses")) return -1;
  }
  return syscall(SYS_process_vm_readv, process, own, own_count, other, other_count, flags);
}
