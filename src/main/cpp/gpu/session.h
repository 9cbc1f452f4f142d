// Decides whether and when GPUs are traced. See RecorderInterface for the contracts.
#pragma once

namespace rankgauge::gpu {

void inject();
void watch();
void unwatch();
void settle(bool last);

}  // namespace rankgauge::gpu
