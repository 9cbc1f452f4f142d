#include "gpu/device_graphs.h"

#include "recorder/devices.h"

namespace rankgauge::gpu::device_graphs {
namespace {

std::atomic<bool> allowed;
std::atomic<bool> needed;

// The runtime's calls come here too, through the driver's.
bool instantiatesDeviceGraph([[maybe_unused]] CUpti_CallbackId id,
                             [[maybe_unused]] const void* parameters) {
#if CUDA_VERSION >= 12000
  uint64_t flags = 0;
  if (id == CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithFlags) {
    flags = static_cast<const cuGraphInstantiateWithFlags_params*>(parameters)->flags;
  } else if (id == CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithParams ||
             id == CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithParams_ptsz) {
    // Both have the same parameters.
    const auto* how =
        static_cast<const cuGraphInstantiateWithParams_params*>(parameters)->instantiateParams;
    if (how != nullptr) flags = how->flags;
  }
  return (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH) != 0;
#else
  return false;
#endif
}

}  // namespace

void allow() {
  allowed = cupti.ActivityEnableDeviceGraph != nullptr &&
            cupti.ActivityEnableDeviceGraph(1) == CUPTI_SUCCESS;
}

void noteCall(CUpti_CallbackId id, const void* parameters) {
  if (!instantiatesDeviceGraph(id, parameters) || needed.exchange(true)) return;
  if (!allowed || !enable(true)) setGpuProblem(GpuProblem::kLostRecords);
}

bool enable([[maybe_unused]] bool on) {
#ifdef RANKGAUGE_DEVICE_GRAPHS
  if (allowed && needed) {
    return (on ? cupti.ActivityEnable : cupti.ActivityDisable)(CUPTI_ACTIVITY_KIND_GRAPH_TRACE) ==
           CUPTI_SUCCESS;
  }
#endif
  return true;
}

}  // namespace rankgauge::gpu::device_graphs
