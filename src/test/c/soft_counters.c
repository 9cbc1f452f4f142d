// Preloaded, it stands in for hardware counters, which virtual machines lack: each becomes the
// kernel's count of the thread's nanoseconds on a CPU. So the "processor" runs at 1 GHz.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#include <dlfcn.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <sys/syscall.h>

long syscall(long number, ...) {
  long (*const real)(long, ...) = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
  long words[6];
  struct perf_event_attr soft;
  va_list arguments;
  va_start(arguments, number);
  for (int i = 0; i < 6; ++i) words[i] = va_arg(arguments, long);
  va_end(arguments);
  if (number == SYS_perf_event_open) {
    soft = *(const struct perf_event_attr*)words[0];
    soft.type = PERF_TYPE_SOFTWARE;
    soft.config = PERF_COUNT_SW_TASK_CLOCK;
    words[0] = (long)&soft;
  }
  return real(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

#ifdef PROBE_KERNEL
// As a program, it tells whether the kernel grants even that.
int main(void) {
  struct perf_event_attr wanted = {.size = sizeof wanted, .exclude_kernel = 1, .exclude_hv = 1};
  return syscall(SYS_perf_event_open, &wanted, 0L, -1L, -1L, 0L, 0L) < 0;
}
#endif
