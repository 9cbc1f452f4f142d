/* The stand-in driver's streams and events. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "device.h"

struct CUstream_st {
  CUcontext context;
  int id;
  struct task* first;
  struct task* last;
};

static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

uint64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

void sleep_until(uint64_t time) {
  const struct timespec end = {(time_t)(time / 1000000000), (long)(time % 1000000000)};
  while (now() < time) clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL);
}

static void announce(CUstream stream, struct task* task) {
  if (observer == NULL || task->kind > COPY) return;
  task->ticket =
      observer->queued((struct stand_in_work){task->kind == KERNEL ? task->kernel->name : NULL,
                                              task->launch, stream->context->ordinal, stream->id});
}

/* The bytes of a copy move last, so that whoever does not wait for it finds the old ones. */
static int perform(CUstream stream, const struct task* task) {
  const uint64_t start = now();
  int succeeded = 1;
  if (task->kind == KERNEL) {
    succeeded = task->kernel->run(task->arguments, task->threads);
  } else if (task->kind == CLEAR) {
    memset(task->to, (int)task->arguments[0], task->bytes);
    return 1;
  } else {
    const double rate = (double)setting("STAND_IN_BANDWIDTH", 0);
    if (rate > 0) sleep_until(start + (uint64_t)(1e9 * (double)(task->bytes * task->rows) / rate));
    for (size_t row = 0; row < task->rows; row++) {
      memcpy(task->to + row * task->to_pitch, task->from + row * task->from_pitch, task->bytes);
    }
  }
  if (task->ticket != NULL) observer->finished(task->ticket, start, now());
  if (task->kind == KERNEL && strcmp(task->kernel->name, "launchGraph") == 0) {
    struct task tail = ((CUgraphExec)task->arguments[0])->task;
    tail.launch = IN_DEVICE_GRAPH;
    announce(stream, &tail);
    return perform(stream, &tail);
  }
  return succeeded;
}

static void* serve(void* argument) {
  CUstream stream = argument;
  pthread_mutex_lock(&lock);
  for (;;) {
    struct task* task = stream->first;
    if (task == NULL || (task->kind == AWAIT && task->event->reached < task->turn)) {
      pthread_cond_wait(&changed, &lock);
      continue;
    }
    if (task->kind == RECORD && task->turn > task->event->reached) {
      task->event->reached = task->turn;
      task->event->time = now();
    } else if (task->kind < RECORD) {
      pthread_mutex_unlock(&lock);
      const int succeeded = perform(stream, task);
      pthread_mutex_lock(&lock);
      if (!succeeded) stream->context->fault = CUDA_ERROR_ILLEGAL_ADDRESS;
    }
    stream->first = task->next;
    stream->context->queued--;
    free(task);
    pthread_cond_broadcast(&changed);
  }
  return NULL;
}

CUstream new_stream(CUcontext context) {
  static int streams;
  CUstream stream = calloc(1, sizeof *stream);
  *stream = (struct CUstream_st){.context = context, .id = ++streams};
  pthread_t thread;
  pthread_create(&thread, NULL, serve, stream);
  pthread_detach(thread);
  return stream;
}

CUresult submit(CUstream given, struct task task) {
  CUstream stream = given != NULL ? given : current->legacy;
  if (stream->context != current) return CUDA_ERROR_INVALID_HANDLE;
  if (current->fault != CUDA_SUCCESS) return current->fault;
  struct task* queued = malloc(sizeof task);
  *queued = task;
  announce(stream, queued);
  *(stream->first == NULL ? &stream->first : &stream->last->next) = queued;
  stream->last = queued;
  current->queued++;
  pthread_cond_broadcast(&changed);
  return CUDA_SUCCESS;
}

CUresult drain(CUstream given) {
  CUstream stream = given != NULL ? given : current->legacy;
  while (stream->first != NULL) pthread_cond_wait(&changed, &lock);
  return stream->context->fault;
}

CUresult cuCtxSynchronize(void) {
  CALL_IN_CONTEXT(cuCtxSynchronize);
  while (current->queued > 0) pthread_cond_wait(&changed, &lock);
  return current->fault;
}

/* Every stream is non-blocking, whatever its flags. */
CUresult cuStreamCreate(CUstream* stream, unsigned int flags) {
  CALL_IN_CONTEXT(cuStreamCreate);
  if (flags > CU_STREAM_NON_BLOCKING) return CUDA_ERROR_INVALID_VALUE;
  *stream = new_stream(current);
  return CUDA_SUCCESS;
}

/* Streams and events are never freed, since queued work may still use them. */
CUresult cuStreamDestroy(CUstream stream) {
  CALL_IN_CONTEXT(cuStreamDestroy);
  return stream == NULL ? CUDA_ERROR_INVALID_HANDLE : CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
  CALL_IN_CONTEXT(cuStreamSynchronize);
  return drain(stream);
}

CUresult cuStreamQuery(CUstream stream) {
  CALL_IN_CONTEXT(cuStreamQuery);
  return (stream ? stream : current->legacy)->first ? CUDA_ERROR_NOT_READY : current->fault;
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned int flags) {
  CALL_IN_CONTEXT(cuStreamWaitEvent);
  if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
  return submit(stream, (struct task){.kind = AWAIT, .event = event, .turn = event->recorded});
}

CUresult cuEventCreate(CUevent* event, unsigned int flags) {
  CALL_IN_CONTEXT(cuEventCreate);
  *event = calloc(1, sizeof **event);
  return flags == CU_EVENT_DEFAULT ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuEventDestroy(CUevent event) {
  CALL_IN_CONTEXT(cuEventDestroy);
  return event == NULL ? CUDA_ERROR_INVALID_HANDLE : CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  CALL_IN_CONTEXT(cuEventRecord);
  return submit(stream, (struct task){.kind = RECORD, .event = event, .turn = ++event->recorded});
}

CUresult cuEventQuery(CUevent event) {
  CALL_IN_CONTEXT(cuEventQuery);
  return event->reached < event->recorded ? CUDA_ERROR_NOT_READY : current->fault;
}

CUresult cuEventSynchronize(CUevent event) {
  CALL_IN_CONTEXT(cuEventSynchronize);
  while (event->reached < event->recorded) pthread_cond_wait(&changed, &lock);
  return current->fault;
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  CALL_IN_CONTEXT(cuEventElapsedTime);
  if (start->recorded == 0 || end->recorded == 0) return CUDA_ERROR_INVALID_HANDLE;
  if (start->reached < start->recorded || end->reached < end->recorded) return CUDA_ERROR_NOT_READY;
  *milliseconds = (float)((double)(int64_t)(end->time - start->time) / 1e6);
  return CUDA_SUCCESS;
}
