// The thread that asks the driver for UUIDs and CUPTI for records: now and then, so that snapshots
// have them, and on request. The program's threads only wait for it, and not for ever.
#pragma once

namespace rankgauge::gpu::flush_thread {

// Starts the thread, or has it make a round at once. Safe within a callback of CUPTI.
void wake();

// Waits for a round. See tracing::flush for `all`.
void fetch(bool all);

}  // namespace rankgauge::gpu::flush_thread
