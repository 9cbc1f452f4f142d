#pragma once

#include <optional>
#include <string>

#include "recorder/clock.h"
#include "runfile/catalog.h"

namespace rankgauge::watcher {

// What a rank's memory has told.
struct Reading {
  OwnRecording recording;
  std::string lastCall;  // Empty until a reading has succeeded.
  bool inLastCall = false;
};

// A rank of this node, alive or not.
struct Rank {
  int connection = -1;
  int process = -1;
  int arena = -1;
  uint64_t arenaAddress = 0;
  int number = -1;
  bool finalizing = false;
  bool finalized = false;
  OwnFacts facts;

  // When it ended: by the wall clock, which nodes share, and by either clock of the recorder.
  struct End {
    int64_t wallNanos;
    int64_t monotonicNanos;
    Ticks counter;
  };
  std::optional<End> end;
  std::optional<int64_t> exitingSince;
  std::optional<int> exitCode;
  std::optional<int> signal;

  Reading reading;
  bool readingIsFinal = false;
};

// Replaces the rank's reading, unless its memory makes no sense just now.
void readArena(Rank& rank);

}  // namespace rankgauge::watcher
