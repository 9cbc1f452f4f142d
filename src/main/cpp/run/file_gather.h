// Gathers a job's run through files, with no messages and no waiting between ranks. So it does not
// matter which ranks have the probe, or what else they do in MPI_Finalize.
//
// Each node has its own files in the hidden folder .job-ID, to which its ranks append. The node's
// last rank to leave merges their parts, and removes the node from the folder `running`. The one
// rank that then succeeds in removing that folder merges the nodes' parts and writes the run.
#pragma once

#include <string>

namespace rankgauge {

struct Job {
  std::string runFolder;
  std::string id;
  int rank = 0;
  int size = 0;
  bool spawned = false;
};

// Failures are std::system_error.
class FileGather {
 public:
  explicit FileGather(Job job);

  // Call before MPI_Init, which is a barrier, so that no rank leaves before all have joined.
  void join() const;

  // Each rank that has joined leaves once, with its part as a snapshot and its packed call tree or
  // with nothing.
  void leave(const std::string& part, const std::string& tree) const;
  void leave() const;

  // Whether the last rank has left, and the run has been written.
  bool isDone() const;

  // Whether ranks of several nodes have joined.
  bool spansNodes() const;
  // Passes the text of sampling/clock_alignment.h to the other nodes. It is empty until then.
  void announceClock(const std::string& server) const;
  std::string announcedClock() const;

 private:
  std::string ofNode(const char* kind) const { return path_ + "/" + kind + node_; }
  bool isLastOfNode() const;
  void mergeNode() const;
  void writeRun() const;
  void writeStacks() const;
  void remove() const;

  Job job_;
  std::string path_;
  std::string node_;
};

}  // namespace rankgauge
