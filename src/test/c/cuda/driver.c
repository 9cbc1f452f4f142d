/*
 * A stand-in for libcuda.so.1, with host memory as device memory and a thread for each stream. It
 * checks plumbing, and says nothing about speed or about the real driver. This part has the
 * devices.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device.h"

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
const struct stand_in_observer* observer;
_Thread_local CUcontext current;

static struct CUctx_st devices[MOST_DEVICES];
static int count = -1;

void stand_in_observe(const struct stand_in_observer* given) { observer = given; }

const char* enter(const char* name, const void* parameters) {
  const struct stand_in_observer* told = observer;
  if (told != NULL) told->call(name, parameters, 1);
  pthread_mutex_lock(&lock);
  return told != NULL ? name : NULL;
}

void leave(const char* const* name) {
  pthread_mutex_unlock(&lock);
  if (*name != NULL && observer != NULL) observer->call(*name, NULL, 0);
}

long setting(const char* name, long otherwise) {
  const char* value = getenv(name);
  return value == NULL ? otherwise : strtol(value, NULL, 10);
}

static void start(void) {
  const long present = setting("STAND_IN_DEVICES", 2);
  const char* visible = getenv("CUDA_VISIBLE_DEVICES");
  count = 0;
  for (const char* next = visible ? visible : "0,1,2,3,4,5,6,7"; count < MOST_DEVICES; next += 2) {
    if (*next < '0' || *next >= '0' + present) break;
    devices[count] = (struct CUctx_st){.ordinal = count, .physical = *next - '0'};
    count++;
    if (next[1] != ',') break;
  }
  const char* injection = getenv("CUDA_INJECTION64_PATH");
  void* library = injection == NULL ? NULL : dlopen(injection, RTLD_NOW);
  int (*initialize)(void) = library == NULL ? NULL : dlsym(library, "InitializeInjection");
  if (initialize != NULL) initialize();
}

static CUresult check(CUdevice device) {
  if (count <= 0) return CUDA_ERROR_NOT_INITIALIZED;
  return device >= 0 && device < count ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuInit(unsigned int flags) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
  pthread_once(&once, start);
  return count > 0 ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDriverGetVersion(int* version) {
  *version = (int)setting("STAND_IN_VERSION", CUDA_VERSION);
  return CUDA_SUCCESS;
}

#define NAMED(error) \
  case error:        \
    *name = #error;  \
    return CUDA_SUCCESS

CUresult cuGetErrorName(CUresult error, const char** name) {
  switch (error) {
    NAMED(CUDA_ERROR_INVALID_VALUE);
    NAMED(CUDA_ERROR_OUT_OF_MEMORY);
    NAMED(CUDA_ERROR_NOT_INITIALIZED);
    NAMED(CUDA_ERROR_NO_DEVICE);
    NAMED(CUDA_ERROR_INVALID_DEVICE);
    NAMED(CUDA_ERROR_INVALID_IMAGE);
    NAMED(CUDA_ERROR_INVALID_CONTEXT);
    NAMED(CUDA_ERROR_INVALID_PTX);
    NAMED(CUDA_ERROR_INVALID_HANDLE);
    NAMED(CUDA_ERROR_NOT_FOUND);
    NAMED(CUDA_ERROR_NOT_READY);
    NAMED(CUDA_ERROR_ILLEGAL_ADDRESS);
    NAMED(CUDA_ERROR_INVALID_ADDRESS_SPACE);
    default:
      *name = NULL;
      return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuGetErrorString(CUresult error, const char** text) {
  *text = error == CUDA_SUCCESS ? "no error" : "the stand-in says no";
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* result) {
  CALL(cuDeviceGetCount);
  *result = count;
  return check(0);
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  CALL(cuDeviceGet);
  *device = ordinal;
  return check(ordinal);
}

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  CALL(cuDeviceGetName);
  (void)snprintf(name, length, "Stand-in GPU");
  return check(device);
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  CALL(cuDeviceGetUuid);
  memset(uuid, 0xa0, sizeof *uuid);
  if (check(device) == CUDA_SUCCESS) uuid->bytes[15] = (char)devices[device].physical;
  return check(device);
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  CALL(cuDeviceGetAttribute);
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE:
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE:
      *value = 1 << 20;
      return check(device);
    case CU_DEVICE_ATTRIBUTE_MAX_PITCH:
      *value = LARGEST_PITCH;
      return check(device);
    case CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH:
      *value = 256;
      return check(device);
    default:
      return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  int is_new = 0;
  {
    CALL(cuDevicePrimaryCtxRetain);
    if (check(device) != CUDA_SUCCESS) return check(device);
    *context = &devices[device];
    is_new = (*context)->opened++ == 0;
    if (is_new) (*context)->legacy = new_stream(*context);
  }
  if (is_new && observer != NULL) observer->context(*context, device);
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned int* flags, int* active) {
  CALL(cuDevicePrimaryCtxGetState);
  *flags = 0;
  *active = check(device) == CUDA_SUCCESS && devices[device].opened > 0;
  return check(device);
}

CUresult cuCtxSetCurrent(CUcontext context) {
  CALL(cuCtxSetCurrent);
  current = context;
  return check(0);
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  CALL(cuCtxGetCurrent);
  *context = current;
  return check(0);
}
