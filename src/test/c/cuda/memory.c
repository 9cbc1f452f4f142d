/*
 * The stand-in driver's memory. A device address faults on the host, as a real one does, unless
 * STAND_IN_OPEN_MEMORY is 1, which makes any MPI pass for a CUDA-aware one.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "device.h"

static const size_t CAPACITY = 1UL << 30;

enum { PITCH_UNIT = 512 };

static struct block {
  uint64_t address;
  size_t bytes;
  char* contents;
  /* NULL for pinned memory. */
  CUcontext owner;
  struct block* next;
} * blocks;

static struct block** find(uint64_t address) {
  struct block** link = &blocks;
  while (*link != NULL && address - (*link)->address >= (*link)->bytes) link = &(*link)->next;
  return link;
}

static int is_on_device(uint64_t address) {
  return *find(address) != NULL && (*find(address))->owner != NULL;
}

static void add(struct block block) {
  block.next = blocks;
  blocks = malloc(sizeof block);
  *blocks = block;
}

/* NULL if the bytes leave their block. What is in no block is pageable memory. */
static char* contents(uint64_t address, size_t bytes) {
  const struct block* block = *find(address);
  if (block == NULL) return (char*)address;
  const size_t offset = address - block->address;
  return bytes <= block->bytes - offset ? block->contents + offset : NULL;
}

void* reach(uint64_t address, size_t bytes) {
  pthread_mutex_lock(&lock);
  void* found = *find(address) == NULL ? NULL : contents(address, bytes);
  pthread_mutex_unlock(&lock);
  return found;
}

static CUresult drop(uint64_t address, int on_device) {
  struct block** link = find(address);
  struct block* block = *link;
  if (block == NULL || block->address != address || (block->owner != NULL) != on_device) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  if (on_device) {
    block->owner->used -= block->bytes;
    munmap((void*)address, block->bytes);
    if (block->contents != (char*)address) munmap(block->contents, block->bytes);
  }
  *link = block->next;
  free(block);
  return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  CALL(cuDeviceTotalMem);
  *bytes = CAPACITY;
  return device < 0 ? CUDA_ERROR_INVALID_DEVICE : CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t* left, size_t* total) {
  CALL_IN_CONTEXT(cuMemGetInfo);
  *left = CAPACITY - current->used;
  *total = CAPACITY;
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  CALL_IN_CONTEXT(cuMemAlloc);
  if (bytes == 0) return CUDA_ERROR_INVALID_VALUE;
  if (bytes > CAPACITY - current->used) return CUDA_ERROR_OUT_OF_MEMORY;
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS;
  char* memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
  /* New memory is not cleared. */
  memory[0] = memory[bytes - 1] = 1;
  const long open = setting("STAND_IN_OPEN_MEMORY", 0);
  *address = (CUdeviceptr)(open ? memory : mmap(NULL, bytes, PROT_NONE, flags, -1, 0));
  current->used += bytes;
  add((struct block){*address, bytes, memory, current, NULL});
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
  CALL_IN_CONTEXT(cuMemFree);
  return drop(address, 1);
}

CUresult cuMemHostRegister(void* memory, size_t bytes, unsigned int flags) {
  CALL_IN_CONTEXT(cuMemHostRegister);
  if (bytes == 0 || flags > (CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP)) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  if (setting("STAND_IN_NO_PINNING", 0)) return CUDA_ERROR_OUT_OF_MEMORY;
  if (*find((uint64_t)memory) != NULL) return CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
  add((struct block){(uint64_t)memory, bytes, memory, NULL, NULL});
  return CUDA_SUCCESS;
}

CUresult cuMemHostUnregister(void* memory) {
  CALL_IN_CONTEXT(cuMemHostUnregister);
  return drop((uint64_t)memory, 0);
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* memory, unsigned int flags) {
  CALL_IN_CONTEXT(cuMemHostGetDevicePointer);
  *address = (CUdeviceptr)memory;
  return flags == 0 && *find(*address) != NULL ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuPointerGetAttribute(void* data, CUpointer_attribute attribute, CUdeviceptr address) {
  CALL(cuPointerGetAttribute);
  const struct block* block = *find(address);
  if (block == NULL) return CUDA_ERROR_INVALID_VALUE;
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      *(unsigned int*)data = block->owner ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
      return CUDA_SUCCESS;
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      *(int*)data = block->owner ? block->owner->ordinal : 0;
      return CUDA_SUCCESS;
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
      *(CUdeviceptr*)data = block->address;
      return CUDA_SUCCESS;
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      *(size_t*)data = block->bytes;
      return CUDA_SUCCESS;
    default:
      return CUDA_ERROR_INVALID_VALUE;
  }
}

static CUresult copy(CUDA_MEMCPY2D how, CUstream stream) {
  const size_t gaps = how.Height - 1;
  const struct task task = {.kind = COPY,
                            .to = contents(how.dstDevice, gaps * how.dstPitch + how.WidthInBytes),
                            .from = contents(how.srcDevice, gaps * how.srcPitch + how.WidthInBytes),
                            .bytes = how.WidthInBytes,
                            .rows = how.Height,
                            .to_pitch = how.dstPitch,
                            .from_pitch = how.srcPitch};
  return task.to && task.from ? submit(stream, task) : CUDA_ERROR_INVALID_VALUE;
}

static CUDA_MEMCPY2D one_row(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return (CUDA_MEMCPY2D){.dstDevice = to, .srcDevice = from, .WidthInBytes = bytes, .Height = 1};
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  CALL_IN_CONTEXT(cuMemcpy);
  const CUresult result = copy(one_row(to, from, bytes), NULL);
  return result == CUDA_SUCCESS ? drain(NULL) : result;
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  CALL_IN_CONTEXT(cuMemcpyAsync);
  return copy(one_row(to, from, bytes), stream);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* how, CUstream stream) {
  CALL_IN_CONTEXT(cuMemcpy2DAsync);
  if (how->srcMemoryType != CU_MEMORYTYPE_UNIFIED || how->dstMemoryType != CU_MEMORYTYPE_UNIFIED ||
      how->srcPitch < how->WidthInBytes || how->dstPitch < how->WidthInBytes ||
      (how->srcXInBytes | how->srcY | how->dstXInBytes | how->dstY) != 0) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  /* Within a device, only the pitches of cuMemAllocPitch are sure to work. */
  const int within = is_on_device(how->srcDevice) && is_on_device(how->dstDevice);
  if (how->srcPitch > LARGEST_PITCH || how->dstPitch > LARGEST_PITCH ||
      (within && (how->srcPitch | how->dstPitch) % PITCH_UNIT != 0)) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  return copy(*how, stream);
}

CUresult cuMemsetD8(CUdeviceptr address, unsigned char value, size_t bytes) {
  CALL_IN_CONTEXT(cuMemsetD8);
  const struct task task = {
      .kind = CLEAR, .to = contents(address, bytes), .bytes = bytes, .arguments = {value}};
  return task.to != NULL ? submit(NULL, task) : CUDA_ERROR_INVALID_VALUE;
}
