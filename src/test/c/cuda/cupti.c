/*
 * A stand-in for libcupti.so.13, fed by the stand-in driver. A record takes its place in a
 * buffer when its work is queued, and gets its times, on a clock of its own, when that has run. The
 * buffers come back only when they are flushed. It says nothing about the real CUPTI.
 */
#include <cupti.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "stand_in.h"

enum { MOST_DEVICES = 8 };

static const uint64_t CLOCK_SHIFT = 1234567890123456789ULL;

union record {
  CUpti_ActivityKernel10 kernel;
  CUpti_ActivityMemcpy6 copy;
  CUpti_ActivityGraphTrace2 graph;
  CUpti_ActivityDeviceGraphTrace device_graph;
};

struct buffer {
  /* NULL once they have been given back. */
  union record* records;
  size_t size, capacity, count, unfinished;
  struct buffer* next;
};

struct ticket {
  struct buffer* buffer;
  size_t index;
  CUpti_ActivityKind kind;
  struct stand_in_work work;
};

static struct CUpti_Subscriber_st {
  _Atomic(CUpti_CallbackFunc) callback;
  void* data;
  atomic_bool domains[CUPTI_CB_DOMAIN_SIZE];
  atomic_bool wants_contexts;
} only_subscriber;

static CUpti_BuffersCallbackRequestFunc request_buffer;
static CUpti_BuffersCallbackCompleteFunc complete_buffer;
static atomic_bool kinds[CUPTI_ACTIVITY_KIND_COUNT];
static _Atomic(CUcontext) contexts[MOST_DEVICES];
static atomic_bool traces_device_graphs;
static atomic_size_t dropped;
static _Thread_local int in_callback;

static pthread_mutex_t buffers_lock = PTHREAD_MUTEX_INITIALIZER;
static struct buffer* buffers;

static long setting(const char* name, long otherwise) {
  const char* value = getenv(name);
  return value == NULL ? otherwise : strtol(value, NULL, 10);
}

static void call_back(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  const CUpti_CallbackFunc callback = only_subscriber.callback;
  in_callback = 1;
  if (callback != NULL) callback(only_subscriber.data, domain, id, data);
  in_callback = 0;
}

static void report_call(CUpti_CallbackDomain domain, const char* name, const void* parameters,
                        int entering) {
  const CUpti_CallbackData data = {.callbackSite = entering ? CUPTI_API_ENTER : CUPTI_API_EXIT,
                                   .functionName = name,
                                   .functionParams = parameters};
  const CUpti_CallbackId id =
      parameters != NULL ? CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithFlags : 0;
  if (only_subscriber.domains[domain]) call_back(domain, id, &data);
}

/* A device's synchronization is shown as the runtime would make it: one call within another. */
static void on_call(const char* name, const void* parameters, int entering) {
  if (in_callback) {
    (void)fprintf(stderr, "%s was called within a callback of CUPTI\n", name);
    abort();
  }
  const int nested = strcmp(name, "cuCtxSynchronize") == 0;
  if (nested && entering)
    report_call(CUPTI_CB_DOMAIN_RUNTIME_API, "cudaDeviceSynchronize", NULL, 1);
  report_call(CUPTI_CB_DOMAIN_DRIVER_API, name, parameters, entering);
  if (nested && !entering)
    report_call(CUPTI_CB_DOMAIN_RUNTIME_API, "cudaDeviceSynchronize", NULL, 0);
}

static void on_context(CUcontext context, int device) {
  const CUpti_ResourceData data = {.context = context};
  contexts[device] = context;
  if (only_subscriber.wants_contexts || only_subscriber.domains[CUPTI_CB_DOMAIN_RESOURCE]) {
    call_back(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_CREATED, &data);
  }
}

/* NULL if the subscriber gives none. */
static struct buffer* buffer_with_room(void) {
  if (buffers != NULL && buffers->count < buffers->capacity) return buffers;
  uint8_t* bytes = NULL;
  size_t size = 0;
  size_t most = 0;
  request_buffer(&bytes, &size, &most);
  const size_t fit = size / sizeof(union record);
  if (bytes == NULL || fit == 0) return NULL;
  struct buffer* buffer = malloc(sizeof *buffer);
  *buffer = (struct buffer){.records = (union record*)bytes,
                            .size = size,
                            .capacity = most > 0 && most < fit ? most : fit,
                            .next = buffers};
  return buffers = buffer;
}

/* With the tracing of graphs, their nodes have no records. */
static CUpti_ActivityKind kind_of(struct stand_in_work work) {
  const int whole_graphs = kinds[CUPTI_ACTIVITY_KIND_GRAPH_TRACE];
  if (work.launch == IN_DEVICE_GRAPH) {
    return whole_graphs && traces_device_graphs ? CUPTI_ACTIVITY_KIND_DEVICE_GRAPH_TRACE
                                                : CUPTI_ACTIVITY_KIND_INVALID;
  }
  if (work.launch == IN_HOST_GRAPH && whole_graphs) return CUPTI_ACTIVITY_KIND_GRAPH_TRACE;
  const CUpti_ActivityKind kind =
      work.kernel != NULL ? CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL : CUPTI_ACTIVITY_KIND_MEMCPY;
  return kinds[kind] ? kind : CUPTI_ACTIVITY_KIND_INVALID;
}

static void write_record(const struct ticket* ticket, uint64_t start, uint64_t end) {
#define FIELDS .kind = ticket->kind, .start = start, .end = end, .deviceId = ticket->work.device
  union record* record = &ticket->buffer->records[ticket->index];
  switch (ticket->kind) {
    case CUPTI_ACTIVITY_KIND_MEMCPY:
      record->copy = (CUpti_ActivityMemcpy6){FIELDS};
      break;
    case CUPTI_ACTIVITY_KIND_GRAPH_TRACE:
      record->graph = (CUpti_ActivityGraphTrace2){FIELDS};
      break;
    case CUPTI_ACTIVITY_KIND_DEVICE_GRAPH_TRACE:
      record->device_graph = (CUpti_ActivityDeviceGraphTrace){FIELDS};
      break;
    default:
      record->kernel = (CUpti_ActivityKernel10){FIELDS, .name = ticket->work.kernel};
  }
}

static void* on_queued(struct stand_in_work work) {
  const CUpti_ActivityKind kind = kind_of(work);
  if (kind == CUPTI_ACTIVITY_KIND_INVALID) return NULL;
  struct ticket* ticket = NULL;
  pthread_mutex_lock(&buffers_lock);
  struct buffer* buffer = setting("STAND_IN_DROP_RECORDS", 0) ? NULL : buffer_with_room();
  if (buffer != NULL) {
    ticket = malloc(sizeof *ticket);
    *ticket = (struct ticket){buffer, buffer->count++, kind, work};
    buffer->unfinished++;
    write_record(ticket, 0, 0);
  } else {
    dropped++;
  }
  pthread_mutex_unlock(&buffers_lock);
  return ticket;
}

static void on_finished(void* given, uint64_t start, uint64_t end) {
  struct ticket* ticket = given;
  struct buffer* buffer = ticket->buffer;
  pthread_mutex_lock(&buffers_lock);
  if (buffer->records != NULL) write_record(ticket, start + CLOCK_SHIFT, end + CLOCK_SHIFT);
  if (--buffer->unfinished == 0 && buffer->records == NULL) free(buffer);
  pthread_mutex_unlock(&buffers_lock);
  free(ticket);
}

CUptiResult cuptiGetVersion(uint32_t* version) {
  *version = (uint32_t)setting("STAND_IN_CUPTI_VERSION", CUPTI_API_VERSION);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetTimestamp(uint64_t* timestamp) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  *timestamp = time.tv_sec * 1000000000ULL + time.tv_nsec + CLOCK_SHIFT;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetDeviceId(CUcontext context, uint32_t* device) {
  for (*device = 0; *device < MOST_DEVICES; ++*device) {
    if (context != NULL && contexts[*device] == context) return CUPTI_SUCCESS;
  }
  return CUPTI_ERROR_INVALID_DEVICE;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* subscriber, CUpti_CallbackFunc callback,
                           void* data) {
  static const struct stand_in_observer observer = {on_call, on_context, on_queued, on_finished};
  CUpti_CallbackFunc none = NULL;
  if (!atomic_compare_exchange_strong(&only_subscriber.callback, &none, callback)) {
    return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  }
  only_subscriber.data = data;
  *subscriber = &only_subscriber;
  stand_in_observe(&observer);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle subscriber) {
  if (subscriber != &only_subscriber) return CUPTI_ERROR_INVALID_PARAMETER;
  for (int domain = 0; domain < CUPTI_CB_DOMAIN_SIZE; domain++) subscriber->domains[domain] = 0;
  subscriber->wants_contexts = 0;
  subscriber->callback = NULL;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableDomain(uint32_t enable, CUpti_SubscriberHandle subscriber,
                              CUpti_CallbackDomain domain) {
  if (subscriber != &only_subscriber) return CUPTI_ERROR_INVALID_PARAMETER;
  subscriber->domains[domain] = enable != 0;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle subscriber,
                                CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  if (subscriber != &only_subscriber || domain != CUPTI_CB_DOMAIN_RESOURCE ||
      id != CUPTI_CBID_RESOURCE_CONTEXT_CREATED) {
    return CUPTI_ERROR_INVALID_PARAMETER;
  }
  subscriber->wants_contexts = enable != 0;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  kinds[kind] = 1;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) {
  kinds[kind] = 0;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
  if (request == NULL || complete == NULL) return CUPTI_ERROR_INVALID_PARAMETER;
  request_buffer = request;
  complete_buffer = complete;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext context, uint32_t stream, size_t* count) {
  *count = context == NULL && stream == 0 ? atomic_exchange(&dropped, 0) : 0;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnableDeviceGraph(uint8_t enable) {
  /* It comes too late once CUDA is in use. */
  if (contexts[0] == NULL) traces_device_graphs = enable != 0;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t* buffer, size_t valid, CUpti_Activity** record) {
  uint8_t* next = *record == NULL ? buffer : (uint8_t*)*record + sizeof(union record);
  if (next >= buffer + valid) return CUPTI_ERROR_MAX_LIMIT_REACHED;
  *record = (CUpti_Activity*)next;
  return CUPTI_SUCCESS;
}

/* Unless it is forced, it keeps every buffer that has an unfinished record. The newest come first.
 */
CUptiResult cuptiActivityFlushAll(uint32_t flag) {
  if (flag > CUPTI_ACTIVITY_FLAG_FLUSH_FORCED) return CUPTI_ERROR_INVALID_PARAMETER;
  if (request_buffer == NULL) return CUPTI_ERROR_INVALID_OPERATION;
  pthread_mutex_lock(&buffers_lock);
  for (struct buffer** link = &buffers; *link != NULL;) {
    struct buffer* buffer = *link;
    if (buffer->unfinished > 0 && flag == 0) {
      link = &buffer->next;
      continue;
    }
    *link = buffer->next;
    complete_buffer(NULL, 0, (uint8_t*)buffer->records, buffer->size,
                    buffer->count * sizeof(union record));
    buffer->records = NULL;
    if (buffer->unfinished == 0) free(buffer);
  }
  pthread_mutex_unlock(&buffers_lock);
  return CUPTI_SUCCESS;
}
