/* The stand-in driver's modules. It runs no GPU code: it knows our kernels by name, in C. */
#include <cupti.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device.h"

struct CUmod_st {
  /* NULL for a binary, which is taken to have every kernel. */
  char* ptx;
};

static double real(uint64_t bits) {
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static int64_t least(int64_t a, uint64_t b) { return a < (int64_t)b ? a : (int64_t)b; }

static int combine(const uint64_t* arguments, int64_t covered, double of_b, double of_c) {
  const int64_t count = least(covered, arguments[3]);
  double* a = reach(arguments[0], 8 * count);
  const double* b = reach(arguments[1], 8 * count);
  const double* c = reach(arguments[2], 8 * count);
  if (a == NULL || b == NULL || c == NULL) return 0;
  for (int64_t i = 0; i < count; i++) a[i] = of_b * b[i] + of_c * c[i];
  return 1;
}

static int copy(const uint64_t* given, int64_t threads) {
  return combine(given, 2 * threads, 1, 0);
}
static int scale(const uint64_t* given, int64_t threads) {
  return combine(given, 2 * threads, 3, 0);
}
static int add(const uint64_t* given, int64_t threads) { return combine(given, 2 * threads, 1, 1); }
static int triad(const uint64_t* given, int64_t threads) {
  return combine(given, 2 * threads, 1, 3);
}
static int plain(const uint64_t* given, int64_t threads) { return combine(given, threads, 1, 3); }
static int empty(const uint64_t* given, int64_t threads) { return given != NULL && threads > 0; }

static int fill_ramp(const uint64_t* arguments, int64_t threads) {
  const int64_t count = least(threads, arguments[2]);
  double* a = reach(arguments[0], 8 * count);
  if (a == NULL) return 0;
  for (int64_t i = 0; i < count; i++) a[i] = real(arguments[1]) * (double)(i % 1024 + 1);
  return 1;
}

static int check_ramp(const uint64_t* arguments, int64_t threads) {
  const int64_t count = least(threads, arguments[2]);
  const double* a = reach(arguments[0], 8 * count);
  int* wrong = reach(arguments[3], sizeof *wrong);
  if (a == NULL || wrong == NULL) return 0;
  for (int64_t i = 0; i < count; i++) *wrong |= a[i] != real(arguments[1]) * (double)(i % 1024 + 1);
  return 1;
}

static int spin(const uint64_t* arguments, int64_t threads) {
  sleep_until(now() + arguments[0]);
  return threads > 0;
}

static int axpy(const uint64_t* arguments, int64_t threads) {
  const int64_t count = least(threads, arguments[3]);
  const double* x = reach(arguments[1], 8 * count);
  double* y = reach(arguments[2], 8 * count);
  if (x == NULL || y == NULL) return 0;
  for (int64_t i = 0; i < count; i++) y[i] += real(arguments[0]) * x[i];
  return 1;
}

static struct CUfunc_st kernels[] = {
    {"copy", copy, .sizes = {8, 8, 8, 8}},
    {"scale", scale, .sizes = {8, 8, 8, 8}},
    {"add", add, .sizes = {8, 8, 8, 8}},
    {"triad", triad, .sizes = {8, 8, 8, 8}},
    {"plainTriad", plain, .sizes = {8, 8, 8, 8}},
    {"fillRamp", fill_ramp, .sizes = {8, 8, 8}},
    {"checkRamp", check_ramp, .sizes = {8, 8, 8, 8}},
    {"empty", empty, .sizes = {0}},
    {"spin", spin, .sizes = {8}},
    {"_Z22ncclDevKernel_SendRecvy", spin, .sizes = {8}},
    {"spinWithTile", spin, .sizes = {8}, .static_shared = 16 << 10},
    /* As a tail launch of the graph that it is given: see streams.c. */
    {"launchGraph", empty, .sizes = {8}},
    {"axpy", axpy, .sizes = {8, 8, 8, 4}}};

static CUresult load(CUmodule* module, const char* image) {
  const int binary =
      strncmp(image, "\177ELF", 4) == 0 || strncmp(image, "\x50\xed\x55\xba", 4) == 0;
  if (!binary && (image[0] < 0 || strstr(image, ".version") == NULL))
    return CUDA_ERROR_INVALID_IMAGE;
  if (!binary && strstr(image, ".target") == NULL) return CUDA_ERROR_INVALID_PTX;
  *module = calloc(1, sizeof **module);
  (*module)->ptx = binary ? NULL : strdup(image);
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  CALL_IN_CONTEXT(cuModuleLoadData);
  return load(module, image);
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned int count,
                            CUjit_option* options, void** values) {
  CALL_IN_CONTEXT(cuModuleLoadDataEx);
  const CUresult result = load(module, image);
  if (result == CUDA_ERROR_INVALID_PTX && count == 2 && options[0] == CU_JIT_ERROR_LOG_BUFFER &&
      options[1] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) {
    (void)snprintf(values[0], (size_t)values[1], "fatal : Missing .target directive");
  }
  return result;
}

CUresult cuModuleUnload(CUmodule module) {
  CALL_IN_CONTEXT(cuModuleUnload);
  free(module->ptx);
  free(module);
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  CALL_IN_CONTEXT(cuModuleGetFunction);
  char entry[64];
  (void)snprintf(entry, sizeof entry, ".entry %s(", name);
  for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
    *function = &kernels[i];
    if (strcmp(kernels[i].name, name) == 0 && (!module->ptx || strstr(module->ptx, entry))) {
      return CUDA_SUCCESS;
    }
  }
  return CUDA_ERROR_NOT_FOUND;
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t* offset, size_t* size) {
  CALL(cuFuncGetParamInfo);
  if (index >= MOST_PARAMETERS || function->sizes[index] == 0) return CUDA_ERROR_INVALID_VALUE;
  *offset = 8 * index;
  *size = function->sizes[index];
  return CUDA_SUCCESS;
}

enum { USUAL_SHARED = 48 << 10, MOST_SHARED = 64 << 10 };

static int most_dynamic_shared(CUfunction function) {
  return function->most_dynamic_shared > 0 ? function->most_dynamic_shared
                                           : USUAL_SHARED - function->static_shared;
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  CALL_IN_CONTEXT(cuFuncGetAttribute);
  if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) return CUDA_ERROR_INVALID_VALUE;
  *value = most_dynamic_shared(function);
  return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  CALL_IN_CONTEXT(cuFuncSetAttribute);
  if (function == NULL || attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES ||
      value > MOST_SHARED - function->static_shared) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  function->most_dynamic_shared = value;
  return CUDA_SUCCESS;
}

static struct task task_of(CUfunction function, int64_t threads, void** parameters) {
  struct task task = {.kind = KERNEL, .kernel = function, .threads = threads};
  for (int i = 0; i < MOST_PARAMETERS && function->sizes[i] > 0; i++) {
    memcpy(&task.arguments[i], parameters[i], function->sizes[i]);
  }
  return task;
}

CUresult cuLaunchKernel(CUfunction function, unsigned int grid_x, unsigned int grid_y,
                        unsigned int grid_z, unsigned int block_x, unsigned int block_y,
                        unsigned int block_z, unsigned int shared, CUstream stream,
                        void** parameters, void** extra) {
  CALL_IN_CONTEXT(cuLaunchKernel);
  const int64_t block = (int64_t)block_x * block_y * block_z;
  if (block * grid_x * grid_y * grid_z == 0 || block > 1024 ||
      shared > (unsigned int)most_dynamic_shared(function) || extra) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  return submit(stream, task_of(function, (int64_t)grid_x * block_x, parameters));
}

struct CUgraph_st {
  struct CUgraphExec_st executable;
};

CUresult cuGraphCreate(CUgraph* graph, unsigned int flags) {
  CALL_IN_CONTEXT(cuGraphCreate);
  *graph = calloc(1, sizeof **graph);
  return flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGraphAddKernelNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                              size_t count, const CUDA_KERNEL_NODE_PARAMS* how) {
  CALL_IN_CONTEXT(cuGraphAddKernelNode);
  if (dependencies != NULL || count > 0) return CUDA_ERROR_INVALID_VALUE;
  *node = NULL;
  graph->executable.task =
      task_of(how->func, (int64_t)how->gridDimX * how->blockDimX, how->kernelParams);
  graph->executable.task.launch = IN_HOST_GRAPH;
  return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph,
                                     unsigned long long flags) {
  const cuGraphInstantiateWithFlags_params parameters = {executable, graph, flags};
  CALL_WITH(cuGraphInstantiateWithFlags, &parameters);
  *executable = &graph->executable;
  return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  CALL_IN_CONTEXT(cuGraphLaunch);
  return submit(stream, executable->task);
}
