/*
 * A stand-in for libcupti.so.13, fed by the stand-in driver. Its records come only when they are
 * flushed, shuffled, and on a clock of their own. It says nothing about the real CUPTI.
 */
#include <cupti.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "stand_in.h"

enum { MOST_DEVICES = 8, MOST_PENDING = 1 << 16 };

static const uint64_t CLOCK_SHIFT = 1234567890123456789ULL;

struct work {
  int is_kernel, device, stream;
  uint64_t start, end;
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
static atomic_size_t dropped;
static _Thread_local int in_callback;

static pthread_mutex_t pending_lock = PTHREAD_MUTEX_INITIALIZER;
static struct work pending[MOST_PENDING];
static size_t pending_count;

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

static void report_call(CUpti_CallbackDomain domain, const char* name, int entering) {
  const CUpti_CallbackData data = {.callbackSite = entering ? CUPTI_API_ENTER : CUPTI_API_EXIT,
                                   .functionName = name};
  if (only_subscriber.domains[domain]) call_back(domain, 0, &data);
}

/* A device's synchronization is shown as the runtime would make it: one call within another. */
static void on_call(const char* name, int entering) {
  if (in_callback) {
    (void)fprintf(stderr, "%s was called within a callback of CUPTI\n", name);
    abort();
  }
  const int nested = strcmp(name, "cuCtxSynchronize") == 0;
  if (nested && entering) report_call(CUPTI_CB_DOMAIN_RUNTIME_API, "cudaDeviceSynchronize", 1);
  report_call(CUPTI_CB_DOMAIN_DRIVER_API, name, entering);
  if (nested && !entering) report_call(CUPTI_CB_DOMAIN_RUNTIME_API, "cudaDeviceSynchronize", 0);
}

static void on_context(CUcontext context, int device) {
  const CUpti_ResourceData data = {.context = context};
  contexts[device] = context;
  if (only_subscriber.wants_contexts || only_subscriber.domains[CUPTI_CB_DOMAIN_RESOURCE]) {
    call_back(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_CREATED, &data);
  }
}

static void on_work(int is_kernel, int device, int stream, uint64_t start, uint64_t end) {
  if (!kinds[is_kernel ? CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL : CUPTI_ACTIVITY_KIND_MEMCPY])
    return;
  pthread_mutex_lock(&pending_lock);
  if (pending_count < MOST_PENDING && !setting("STAND_IN_DROP_RECORDS", 0)) {
    pending[pending_count++] =
        (struct work){is_kernel, device, stream, start + CLOCK_SHIFT, end + CLOCK_SHIFT};
  } else {
    dropped++;
  }
  pthread_mutex_unlock(&pending_lock);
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
  static const struct stand_in_observer observer = {on_call, on_context, on_work};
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

static size_t size_of(const CUpti_Activity* record) {
  return record->kind == CUPTI_ACTIVITY_KIND_MEMCPY ? sizeof(CUpti_ActivityMemcpy6)
                                                    : sizeof(CUpti_ActivityKernel10);
}

CUptiResult cuptiActivityGetNextRecord(uint8_t* buffer, size_t valid, CUpti_Activity** record) {
  uint8_t* next = *record == NULL ? buffer : (uint8_t*)*record + size_of(*record);
  if (next >= buffer + valid) return CUPTI_ERROR_MAX_LIMIT_REACHED;
  *record = (CUpti_Activity*)next;
  return CUPTI_SUCCESS;
}

#define RECORD(type, its_kind)                                                       \
  (type) {                                                                           \
    .kind = its_kind, .start = work.start, .end = work.end, .deviceId = work.device, \
    .contextId = work.device + 1, .streamId = work.stream                            \
  }

/* Takes any one of the pending records. */
static size_t write_record(uint8_t* place) {
  static unsigned int seed = 1;
  struct work* chosen = &pending[(size_t)rand_r(&seed) % pending_count];
  const struct work work = *chosen;
  *chosen = pending[--pending_count];
  if (work.is_kernel) {
    *(CUpti_ActivityKernel10*)place =
        RECORD(CUpti_ActivityKernel10, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  } else {
    *(CUpti_ActivityMemcpy6*)place = RECORD(CUpti_ActivityMemcpy6, CUPTI_ACTIVITY_KIND_MEMCPY);
  }
  return size_of((CUpti_Activity*)place);
}

/* Needs the lock, and lets go of it while the subscriber reads. */
static void deliver_buffer(void) {
  uint8_t* buffer = NULL;
  size_t size = 0;
  size_t most_records = 0;
  size_t valid = 0;
  request_buffer(&buffer, &size, &most_records);
  if (buffer == NULL || size < sizeof(CUpti_ActivityKernel10)) {
    dropped += pending_count;
    pending_count = 0;
    return;
  }
  while (pending_count > 0 && valid + sizeof(CUpti_ActivityKernel10) <= size) {
    valid += write_record(buffer + valid);
  }
  pthread_mutex_unlock(&pending_lock);
  complete_buffer(NULL, 0, buffer, size, valid);
  pthread_mutex_lock(&pending_lock);
}

CUptiResult cuptiActivityFlushAll(uint32_t flag) {
  if (flag > CUPTI_ACTIVITY_FLAG_FLUSH_FORCED) return CUPTI_ERROR_INVALID_PARAMETER;
  if (request_buffer == NULL) return CUPTI_ERROR_INVALID_OPERATION;
  pthread_mutex_lock(&pending_lock);
  while (pending_count > 0) deliver_buffer();
  pthread_mutex_unlock(&pending_lock);
  return CUPTI_SUCCESS;
}
