#include "gpu/tracing.h"

#include "gpu/activity.h"
#include "gpu/device_graphs.h"
#include "recorder/gpu_calls.h"

namespace rankgauge::gpu::tracing {
namespace {

CUpti_SubscriberHandle subscriber;
void (*reportDevice)(int ordinal);

void CUPTIAPI onCallback(void* /*own*/, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                         const void* data) {
  if (domain == CUPTI_CB_DOMAIN_DRIVER_API || domain == CUPTI_CB_DOMAIN_RUNTIME_API) {
    const auto* call = static_cast<const CUpti_CallbackData*>(data);
    if (call->callbackSite == CUPTI_API_ENTER) {
      enterGpuCall();
      if (domain == CUPTI_CB_DOMAIN_DRIVER_API) device_graphs::noteCall(id, call->functionParams);
      // The times of finished work may still lie in the device's memory, which a reset frees.
      if (domain == CUPTI_CB_DOMAIN_RUNTIME_API &&
          id == CUPTI_RUNTIME_TRACE_CBID_cudaDeviceReset_v3020) {
        activity::flush(false);
      }
    } else {
      leaveGpuCall();
    }
  } else if (domain == CUPTI_CB_DOMAIN_RESOURCE && id == CUPTI_CBID_RESOURCE_CONTEXT_CREATED) {
    CUcontext context = static_cast<const CUpti_ResourceData*>(data)->context;
    uint32_t device = 0;
    if (cupti.GetDeviceId(context, &device) == CUPTI_SUCCESS && device < kMaxDevices) {
      reportDevice(static_cast<int>(device));
    }
  }
}

}  // namespace

GpuProblem subscribe(void (*onDevice)(int ordinal), bool cudaHasStarted) {
  reportDevice = onDevice;
  if (const GpuProblem problem = cupti.load(); problem != GpuProblem::kNone) return problem;
  // Subscribe first, since the activity functions would take the buffers away from another
  // subscriber.
  const CUptiResult result = cupti.Subscribe(&subscriber, onCallback, nullptr);
  if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) return GpuProblem::kOtherTool;
  if (result != CUPTI_SUCCESS) return GpuProblem::kRefused;
  if (!cudaHasStarted) device_graphs::allow();
  if (activity::supplyBuffers(onDevice) &&
      cupti.EnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                           CUPTI_CBID_RESOURCE_CONTEXT_CREATED) == CUPTI_SUCCESS &&
      enable(true)) {
    return GpuProblem::kNone;
  }
  enable(false);
  cupti.Unsubscribe(subscriber);
  return GpuProblem::kRefused;
}

bool enable(bool on) {
  bool done = device_graphs::enable(on);
  for (const auto domain : {CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_CB_DOMAIN_RUNTIME_API}) {
    done = cupti.EnableDomain(on ? 1 : 0, subscriber, domain) == CUPTI_SUCCESS && done;
  }
  for (const CUpti_ActivityKind kind : activity::kKinds) {
    done = (on ? cupti.ActivityEnable : cupti.ActivityDisable)(kind) == CUPTI_SUCCESS && done;
  }
  return done;
}

void flush(bool all) { activity::flush(all); }

}  // namespace rankgauge::gpu::tracing
