// Decides whether and when GPUs are traced. JavaCPP parses this header.
#pragma once

#pragma GCC visibility push(default)

namespace rankgauge::gpu {

// Both begin to trace GPUs, if they can. The CUDA driver calls the first as it starts; the second
// is for any other time. A failure shows in the gpuProblem of a process that starts CUDA.
void injectTracing() noexcept;
void watchGpus() noexcept;
// Stops tracing until the next watchGpus, unless measurement is on or the probe is loaded.
void unwatchGpus() noexcept;
// Fetches the records of the work that devices have finished, which otherwise come late. Unless it
// is the `last` time, CUPTI keeps back those that share a buffer with unfinished work.
void flushGpus(bool last) noexcept;

}  // namespace rankgauge::gpu

#pragma GCC visibility pop
