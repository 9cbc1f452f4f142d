// The accesses to each file. A signal handler may write to a file, so nothing here takes a lock.
#pragma once

#include "recorder/state.h"

namespace rankgauge {

struct FileRow {
  // Of the path; 0 while the row is free.
  std::atomic<uint64_t> hash;
  // Set once the path is in place.
  std::atomic<uint32_t> pathLength;
  uint32_t pathAt;
  std::atomic<int64_t> calls[kFileAccesses];
  std::atomic<int64_t> bytes[2];
  std::atomic<int64_t> ticks;
  std::atomic<int64_t> syncTicks;
};

struct FileTable {
  static constexpr int kRows = 2048;

  std::atomic<int> used;
  std::atomic<uint32_t> pathBytes;
  // The first has the files for which there was no room.
  FileRow rows[kRows];
  char paths[192 << 10];
};

}  // namespace rankgauge
