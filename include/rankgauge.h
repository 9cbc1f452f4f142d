/* Marks regions for Rankgauge in C and C++. Copy this file into your program; there is no library
 * to link (before glibc 2.34, add -ldl). Without `rankgauge run` the marks do nothing.
 * SPDX-License-Identifier: Apache-2.0 */
#ifndef RANKGAUGE_H
#define RANKGAUGE_H

#include <dlfcn.h>
#include <string.h>

/* Never inlined, since GCC would give an OpenMP construct that follows a mark the mark's line. */
#define RANKGAUGE_MARK_ static __attribute__((__noinline__, __unused__)) void

/* Each thread that comes first looks the function up, and all find the same. */
static __inline__ void* rankgauge_find_(void** known, const char* symbol) {
  void* found = __atomic_load_n(known, __ATOMIC_RELAXED);
  if (!found) {
    found = dlsym(NULL, symbol);
    if (!found) found = known;
    __atomic_store_n(known, found, __ATOMIC_RELAXED);
  }
  return found == known ? NULL : found;
}

static __inline__ void rankgauge_mark_(void** known, const char* symbol, const char* name) {
  void (*mark)(const char*, size_t);
  void* found = rankgauge_find_(known, symbol);
  if (!found || !name) return;
  memcpy(&mark, &found, sizeof mark);
  mark(name, strlen(name));
}

/* Begins a visit to the region of that name, on this thread. */
RANKGAUGE_MARK_ rankgauge_start(const char* name) {
  static void* known;
  rankgauge_mark_(&known, "rankgauge_start_region", name);
}

/* Ends the visit. */
RANKGAUGE_MARK_ rankgauge_stop(const char* name) {
  static void* known;
  rankgauge_mark_(&known, "rankgauge_stop_region", name);
}

/* Adds to the bytes that the region has read from memory and written to it. */
RANKGAUGE_MARK_ rankgauge_moved(const char* name, double bytes) {
  static void* known;
  void (*add)(const char*, size_t, double);
  void* found = rankgauge_find_(&known, "rankgauge_region_moved");
  if (!found || !name) return;
  memcpy(&add, &found, sizeof add);
  add(name, strlen(name), bytes);
}

#endif
