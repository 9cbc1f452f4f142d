/* The insides of the stand-in driver. One lock guards them all. */
#pragma once

#include <pthread.h>
#include <stddef.h>

#include "stand_in.h"

enum { MOST_DEVICES = 8, MOST_PARAMETERS = 4, LARGEST_PITCH = 1 << 18 };

struct CUctx_st {
  int ordinal;
  int physical;
  int opened;
  /* A kernel's fault, which every later wait reports. */
  CUresult fault;
  size_t used;
  long queued;
  CUstream legacy;
};

struct CUfunc_st {
  const char* name;
  /* Returns 0 if it has touched what a device cannot. */
  int (*run)(const uint64_t* arguments, int64_t threads);
  size_t sizes[MOST_PARAMETERS];
  int static_shared;
  /* 0 until the program sets it. */
  int most_dynamic_shared;
};

struct CUevent_st {
  uint64_t recorded;
  uint64_t reached;
  uint64_t time;
};

struct task {
  enum { KERNEL, COPY, CLEAR, RECORD, AWAIT } kind;
  CUfunction kernel;
  enum stand_in_launch launch;
  void* ticket;
  uint64_t arguments[MOST_PARAMETERS];
  int64_t threads;
  char* to;
  const char* from;
  size_t bytes, rows, to_pitch, from_pitch;
  CUevent event;
  uint64_t turn;
  struct task* next;
};

/* A graph has one kernel. */
struct CUgraphExec_st {
  struct task task;
};

extern pthread_mutex_t lock;
extern const struct stand_in_observer* observer;
extern _Thread_local CUcontext current;

/* Tells the observer of a call until the function returns, and holds the lock meanwhile. */
const char* enter(const char* name, const void* parameters);
void leave(const char* const* name);
#define CALL_WITH(name, parameters) \
  const char* const call __attribute__((cleanup(leave), unused)) = enter(#name, parameters)
#define CALL(name) CALL_WITH(name, NULL)
#define CALL_IN_CONTEXT(name) \
  CALL(name);                 \
  if (current == NULL) return CUDA_ERROR_INVALID_CONTEXT

long setting(const char* name, long otherwise);
uint64_t now(void);
void sleep_until(uint64_t time);
CUstream new_stream(CUcontext context);
CUresult submit(CUstream stream, struct task task);
CUresult drain(CUstream stream);
/* Where the bytes of device memory or pinned memory really lie, or NULL. It takes the lock. */
void* reach(uint64_t address, size_t bytes);
