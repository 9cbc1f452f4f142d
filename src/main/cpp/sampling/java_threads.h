// The watcher cannot read a JVM's stacks. So a thread in the rank leaves them in the arena, once
// the rank has got no further for a while.
#pragma once

#include <atomic>
#include <cstdint>

namespace rankgauge {

struct JavaThreads {
  // The first field of a line.
  static constexpr char kInMpi = 'm';
  // Only another thread can wake it.
  static constexpr char kWaiting = 'w';
  static constexpr char kSleeping = 's';
  static constexpr char kRunnable = 'r';

  // The rank's recorder::stepsOfAllThreads for which the text holds; -1 while it is written.
  std::atomic<int64_t> steps;
  // A line for each of the program's threads. Tabs separate its state, its name, its site and its
  // frames, and a zero byte ends the text.
  char text[32 << 10];
};

// Starts that thread. Null outside a JVM.
const JavaThreads* beginReadingJavaThreads();
void endReadingJavaThreads();

}  // namespace rankgauge
