#pragma once

namespace rankgauge {

// If this thread belongs to a JVM, has that JVM report the pauses of its garbage collector from now
// on. To be called without the lock, since the JVM may wait for all its threads.
void watchCollector();

}  // namespace rankgauge
