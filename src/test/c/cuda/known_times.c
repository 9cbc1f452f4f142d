/* Keeps GPUs busy and idle for known times. Usage: known_times KERNELS.ptx SCENARIO */
#include <cuda.h>
#include <cupti.h>
#include <dlfcn.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "rankgauge.h"

#define CHECK(call) check((int)(call), #call)

enum { COPY_BYTES = 16 << 20, SHORT_KERNELS = 2000 };

struct gpu {
  CUcontext context;
  CUfunction spin;
  CUfunction nccl;
  CUstream streams[2];
};

static char ptx[1 << 16];
static int rank;

static void check(int result, const char* call) {
  if (result == 0) return;
  (void)fprintf(stderr, "%s gave %d\n", call, result);
  exit(3);
}

static void rest(long millis) {
  struct timespec left = {0, millis * 1000000};
  while (nanosleep(&left, &left) != 0) {
  }
}

static void launch_nanos(const struct gpu* gpu, int stream, unsigned long long nanos) {
  void* parameters[] = {&nanos};
  CHECK(cuLaunchKernel(gpu->spin, 1, 1, 1, 1, 1, 1, 0, gpu->streams[stream], parameters, NULL));
}

static void launch(const struct gpu* gpu, int stream, long millis) {
  launch_nanos(gpu, stream, millis * 1000000ULL);
}

static void run(const struct gpu* gpu, long millis) {
  launch(gpu, 0, millis);
  CHECK(cuCtxSynchronize());
}

static CUcontext open_context(int ordinal) {
  CUdevice device = 0;
  CUcontext context = NULL;
  CHECK(cuInit(0));
  CHECK(cuDeviceGet(&device, ordinal));
  CHECK(cuDevicePrimaryCtxRetain(&context, device));
  CHECK(cuCtxSetCurrent(context));
  return context;
}

/* A first launch loads the kernel, which must not happen in a region. */
static struct gpu open_gpu(int ordinal) {
  struct gpu gpu = {.context = open_context(ordinal)};
  CUmodule module = NULL;
  CHECK(cuModuleLoadData(&module, ptx));
  CHECK(cuModuleGetFunction(&gpu.spin, module, "spin"));
  CHECK(cuModuleGetFunction(&gpu.nccl, module, "_Z22ncclDevKernel_SendRecvy"));
  for (int stream = 0; stream < 2; stream++) {
    CHECK(cuStreamCreate(&gpu.streams[stream], CU_STREAM_NON_BLOCKING));
    launch(&gpu, stream, 0);
  }
  CHECK(cuCtxSynchronize());
  return gpu;
}

/* Returns the milliseconds that the device took by its own clock. */
static float copy(CUdeviceptr to, const char* from, int times, CUstream stream) {
  CUevent edges[2];
  float millis = 0;
  for (int i = 0; i < 2; i++) CHECK(cuEventCreate(&edges[i], CU_EVENT_DEFAULT));
  CHECK(cuEventRecord(edges[0], stream));
  for (int i = 0; i < times; i++) CHECK(cuMemcpyAsync(to, (CUdeviceptr)from, COPY_BYTES, stream));
  CHECK(cuEventRecord(edges[1], stream));
  CHECK(cuEventSynchronize(edges[1]));
  CHECK(cuEventElapsedTime(&millis, edges[0], edges[1]));
  return millis;
}

/* A copy's time depends on the machine, so it is printed, in seconds. */
static void copies(const struct gpu* gpu) {
  static _Alignas(4096) char host[COPY_BYTES];
  CUdeviceptr device = 0;
  CHECK(cuMemAlloc(&device, COPY_BYTES));
  CHECK(cuMemHostRegister(host, COPY_BYTES, 0));
  copy(device, host, 1, gpu->streams[1]);
  const int in_100_millis = 1 + (int)(100 / copy(device, host, 1, gpu->streams[1]));

  rankgauge_start("copies");
  const float millis = copy(device, host, in_100_millis, gpu->streams[1]);
  rest(100);
  rankgauge_stop("copies");
  printf("%f\n", millis / 1000);

  rankgauge_start("hidden copies");
  launch(gpu, 0, 300);
  copy(device, host, in_100_millis, gpu->streams[1]);
  CHECK(cuCtxSynchronize());
  rankgauge_stop("hidden copies");
}

/* One kernel runs through three regions. */
static void edges(const struct gpu* gpu) {
  rankgauge_start("head");
  rest(100);
  launch(gpu, 0, 300);
  rest(100);
  rankgauge_stop("head");
  rankgauge_start("middle");
  rest(100);
  rankgauge_stop("middle");
  rankgauge_start("tail");
  CHECK(cuCtxSynchronize());
  rest(100);
  rankgauge_stop("tail");
}

static void alone(void) {
  const struct gpu gpu = open_gpu(0);
  for (int visit = 0; visit < 2; visit++) {
    rankgauge_start("kernels");
    run(&gpu, 100);
    rest(50);
    rankgauge_stop("kernels");
    run(&gpu, 50);
  }

  rankgauge_start("streams");
  launch(&gpu, 0, 200);
  rest(100);
  launch(&gpu, 1, 200);
  CHECK(cuCtxSynchronize());
  rankgauge_stop("streams");

  /* More records than a buffer holds. */
  rankgauge_start("short kernels");
  for (int i = 0; i < SHORT_KERNELS; i++) launch_nanos(&gpu, 0, 50000);
  CHECK(cuCtxSynchronize());
  rankgauge_stop("short kernels");

  edges(&gpu);
  copies(&gpu);
}

/* NCCL waits for 300 ms, and a kernel runs during 100 of them. */
static void nccl(void) {
  const struct gpu gpu = open_gpu(0);
  struct gpu of_nccl = gpu;
  of_nccl.spin = gpu.nccl;
  run(&of_nccl, 0);
  rankgauge_start("nccl");
  launch(&of_nccl, 1, 300);
  run(&gpu, 100);
  rankgauge_stop("nccl");
}

static CUgraphExec graph_of(CUfunction kernel, unsigned long long argument, int flags) {
  void* parameters[] = {&argument};
  const CUDA_KERNEL_NODE_PARAMS how = {kernel, 1, 1, 1, 1, 1, 1, .kernelParams = parameters};
  CUgraph graph = NULL;
  CUgraphNode node = NULL;
  CUgraphExec executable = NULL;
  CHECK(cuGraphCreate(&graph, 0));
  CHECK(cuGraphAddKernelNode(&node, graph, NULL, 0, &how));
  CHECK(cuGraphInstantiateWithFlags(&executable, graph, flags));
  return executable;
}

static void run_graph(const char* region, CUgraphExec graph) {
  rankgauge_start(region);
  CHECK(cuGraphLaunch(graph, NULL));
  CHECK(cuCtxSynchronize());
  rankgauge_stop(region);
}

/* Only for the stand-in, which finds the kernel that launches a graph in any binary. */
static void graphs(void) {
  const struct gpu gpu = open_gpu(0);
  run_graph("nodes", graph_of(gpu.nccl, 100000000, 0));

  CUmodule module = NULL;
  CUfunction launcher = NULL;
  CHECK(cuModuleLoadData(&module, "\177ELF"));
  CHECK(cuModuleGetFunction(&launcher, module, "launchGraph"));
  CUgraphExec inner = graph_of(gpu.spin, 200000000, CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH);
  run_graph("from the device", graph_of(launcher, (uintptr_t)inner, 0));
  run_graph("from the host", inner);
}

static void two_ranks(void) {
  const struct gpu gpu = open_gpu(0);
  MPI_Barrier(MPI_COMM_WORLD);
  rankgauge_start("in turn");
  for (int turn = 0; turn < 2; turn++) {
    if (turn == rank) run(&gpu, rank == 0 ? 200 : 100);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  rest(100);
  rankgauge_stop("in turn");

  MPI_Barrier(MPI_COMM_WORLD);
  rankgauge_start("at once");
  run(&gpu, 200);
  rankgauge_stop("at once");
}

/* Each rank knows its device as number 0. */
static void own_devices(void) {
  setenv("CUDA_VISIBLE_DEVICES", rank == 0 ? "0" : "1", 1);
  two_ranks();
}

static void two_devices(void) {
  const struct gpu first = open_gpu(0);
  const struct gpu second = open_gpu(1);
  rankgauge_start("both");
  launch(&second, 0, 100);
  CHECK(cuCtxSetCurrent(first.context));
  run(&first, 200);
  rankgauge_stop("both");
  rankgauge_start("first");
  run(&first, 100);
  rankgauge_stop("first");
}

static void idle(void) {
  open_context(0);
  rankgauge_start("idle");
  rest(100);
  rankgauge_stop("idle");
}

static void brief(void) {
  const struct gpu gpu = open_gpu(0);
  run(&gpu, 10);
  puts("done");
}

static void ignore(void* own, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  (void)own, (void)domain, (void)id, (void)data;
}

static void with_own_tool(void) {
  void* cupti = dlopen("libcupti.so.13", RTLD_NOW);
  CHECK(cupti == NULL);
  __typeof__(&cuptiSubscribe) subscribe = dlsym(cupti, "cuptiSubscribe");
  CUpti_SubscriberHandle subscriber = NULL;
  CHECK(subscribe(&subscriber, ignore, NULL));
  brief();
}

static void killed(void) {
  const struct gpu gpu = open_gpu(0);
  rankgauge_start("last");
  run(&gpu, 200);
  rest(500);
  (void)raise(SIGKILL);
}

/* The device is never idle, so CUPTI always has an unfinished record. */
static void killed_while_busy(void) {
  const struct gpu gpu = open_gpu(0);
  rankgauge_start("last");
  for (int i = 0; i < 4; i++) launch(&gpu, 0, 50);
  launch(&gpu, 0, 5000);
  rest(950);
  (void)raise(SIGKILL);
}

static void no_cuda(void) {
  puts(dlopen("libcupti.so.13", RTLD_LAZY | RTLD_NOLOAD) == NULL ? "no CUPTI" : "CUPTI is loaded");
}

static const struct {
  const char* name;
  void (*play)(void);
} SCENARIOS[] = {{"alone", alone},
                 {"shared-device", two_ranks},
                 {"own-devices", own_devices},
                 {"two-devices", two_devices},
                 {"idle", idle},
                 {"brief", brief},
                 {"own-tool", with_own_tool},
                 {"killed", killed},
                 {"killed-while-busy", killed_while_busy},
                 {"nccl", nccl},
                 {"graphs", graphs},
                 {"no-cuda", no_cuda}};

int main(int count, char** arguments) {
  FILE* kernels = count == 3 ? fopen(arguments[1], "r") : NULL;
  if (kernels == NULL) return 2;
  CHECK(fread(ptx, 1, sizeof ptx - 1, kernels) == 0);
  (void)fclose(kernels);
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (size_t i = 0; i < sizeof SCENARIOS / sizeof *SCENARIOS; i++) {
    if (strcmp(SCENARIOS[i].name, arguments[2]) == 0) SCENARIOS[i].play();
  }
  MPI_Finalize();
  return 0;
}
