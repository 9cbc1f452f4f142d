// What the places of a job's ranks say: whether it hangs, where, and why. docs/hangs.md has the
// rules.
#pragma once

#include "status/job_places.h"

namespace rankgauge::status {

constexpr const char* kDeadlocked = "deadlocked";

// Ranks that are in the same place. Sets of ranks are world ranks, such as 0-2,5.
struct RankGroup {
  std::string ranks;
  std::string activity;
  std::string function;
  std::string communicator;
  std::string peer;
  std::string tag;
  std::string site;
  std::string waitsFor;
  int64_t nanos = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit visit) {
    visit("ranks", self.ranks);
    visit("activity", self.activity);
    visit("function", self.function);
    visit("communicator", self.communicator);
    visit("peer", self.peer);
    visit("tag", self.tag);
    visit("site", self.site);
    visit("waitsFor", self.waitsFor);
    visit("nanos", self.nanos);
  }
};

struct Verdict {
  // running, stuck or deadlocked; for a job that is over, what it last was.
  std::string state;
  bool isOver = false;
  // For a stuck job: no longer than twice a wait that has ended.
  bool isUsual = false;
  std::string cause;
  std::string message;
  std::string nextStep;
  std::string suspects;
  std::string site;
  int64_t nanos = 0;
  std::vector<std::string> stack;
  std::vector<RankGroup> groups;
  std::string program;
  int64_t worldSize = 0;
  bool spawned = false;
  int64_t writtenAt = 0;
  // The time so far, and the mean and the greatest of the ranks' parts of it outside MPI.
  int64_t elapsed = 0;
  int64_t meanUseful = 0;
  int64_t mostUseful = 0;
  int64_t recentElapsed = 0;
  int64_t recentMeanUseful = 0;
  int64_t recentMostUseful = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit visit) {
    visit("state", self.state);
    visit("isOver", self.isOver);
    visit("isUsual", self.isUsual);
    visit("cause", self.cause);
    visit("message", self.message);
    visit("nextStep", self.nextStep);
    visit("suspects", self.suspects);
    visit("site", self.site);
    visit("nanos", self.nanos);
    visit("stack", self.stack);
    visit("groups", self.groups);
    visit("program", self.program);
    visit("worldSize", self.worldSize);
    visit("spawned", self.spawned);
    visit("writtenAt", self.writtenAt);
    visit("elapsed", self.elapsed);
    visit("meanUseful", self.meanUseful);
    visit("mostUseful", self.mostUseful);
    visit("recentElapsed", self.recentElapsed);
    visit("recentMeanUseful", self.recentMeanUseful);
    visit("recentMostUseful", self.recentMostUseful);
  }
};

// Far cheaper than judge, since it names no site.
bool isDeadlocked(const JobPlaces& job);
Verdict judge(const JobPlaces& job);

}  // namespace rankgauge::status
