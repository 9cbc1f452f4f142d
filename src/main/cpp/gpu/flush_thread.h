// The thread that fetches UUIDs from the driver and records from CUPTI: periodically, so that
// snapshots have them, and on request. The program's threads only wait for it, with a timeout.
#pragma once

namespace rankgauge::gpu::flush_thread {

// Starts the thread, or makes it flush now. Safe within a CUPTI callback.
void wake();

// Requests a flush and waits for it. See tracing::flush for `all`.
void fetch(bool all);

}  // namespace rankgauge::gpu::flush_thread
