// Aligns the clocks of a job's nodes with UDP datagrams, so that the program's MPI calls carry no
// extra message. One node answers with its time. The others ask it in short bursts all through the
// job, and trust the answer that came fastest. The server answers only those that know its key.
#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <thread>

#include "recorder/common_clock.h"

namespace rankgauge {

class ClockAlignment {
 public:
  // Called on the alignment's own thread.
  using Publish = std::function<void(const ClockMapping&)>;

  explicit ClockAlignment(CounterTime counter = {}) : counter_(counter) {}
  ~ClockAlignment();
  ClockAlignment(const ClockAlignment&) = delete;
  ClockAlignment& operator=(const ClockAlignment&) = delete;

  static bool isSwitchedOff();

  // The mapping of the server's own node.
  ClockMapping ofServer() const { return {1, 0, 0, 0, counter_}; }

  // Call one of these two, once. The first returns the text that the second needs: the key, the
  // port and the addresses. `findServer` is asked again while it gives nothing. Failures are
  // std::system_error.
  std::string serve();
  void follow(std::function<std::string()> findServer, Publish publish);

 private:
  int64_t now() const;
  void open();
  void start(const std::function<void()>& work);
  void answer(uint64_t key);
  void ask(const std::string& server, const Publish& publish);
  // False once the alignment is to end.
  bool pause(int64_t nanos) const;

  CounterTime counter_;
  int socket_ = -1;
  int64_t shift_ = nodeTimeShift();
  std::atomic<bool> stopping_{false};
  std::thread thread_;
};

}  // namespace rankgauge
