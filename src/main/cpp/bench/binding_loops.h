// The loops of `bench binding` in plain MPI, for the yardstick's process and for the JVM's.
#pragma once

#include <chrono>
#include <cstring>
#include <vector>

#include "abi/family.h"
#include "bench/mpi_loops.h"

namespace rankgauge::binding {

class BindingLoop {
 public:
  // `kind` is one of LOOP_, and a stream has `window` messages of so many bytes under way.
  BindingLoop(int kind, int bytes, int window, MPI_Comm comm)
      : kind_(kind),
        bytes_(bytes),
        comm_(comm),
        sent_(int64_t{window} * bytes, 1),
        received_(bytes, 1),
        requests_(window, MPI_REQUEST_NULL) {
    MPI_Comm_rank(comm, &rank_);
    MPI_Comm_size(comm, &size_);
    for (int slot = 0; slot < window && kind == LOOP_PERSISTENT_STREAM; ++slot) {
      if (rank_ == 0) MPI_Send_init(message(slot), bytes, MPI_BYTE, 1, 0, comm, &requests_[slot]);
      if (rank_ == 1) MPI_Recv_init(message(slot), bytes, MPI_BYTE, 0, 0, comm, &requests_[slot]);
    }
  }

  ~BindingLoop() {
    for (MPI_Request& request : requests_) {
      if (request != MPI_REQUEST_NULL) MPI_Request_free(&request);
    }
  }
  BindingLoop(const BindingLoop&) = delete;
  BindingLoop& operator=(const BindingLoop&) = delete;

  // Collective. The seconds of each of so many operations, or -1 if the result is wrong.
  double time(int64_t times) {
    const double own = rank_ + 1;
    sent_.back() = static_cast<char>(own);
    received_.back() = 0;
    if (kind_ == LOOP_ALL_REDUCE) memcpy(&sent_[bytes_ - sizeof own], &own, sizeof own);
    MPI_Barrier(comm_);
    const auto start = std::chrono::steady_clock::now();
    run(times);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    return isRight() ? took.count() / static_cast<double>(times) : -1;
  }

 private:
  void run(int64_t times) {
    if (kind_ == LOOP_ALL_REDUCE) return allReduce(times);
    if (rank_ > 1) return;
    if (kind_ == LOOP_ROUND_TRIP) return roundTrip(times);
    if (kind_ == LOOP_EXCHANGE) return exchange(times);
    if (kind_ == LOOP_STREAM) return stream(times);
    persistentStream(times);
  }

  bool isRight() const {
    if (kind_ != LOOP_ALL_REDUCE)
      return rank_ > 1 ||
             (kind_ == LOOP_EXCHANGE ? received_.back() == 2 - rank_ : sent_.back() == 1);
    double sum = 0;
    memcpy(&sum, &received_[bytes_ - sizeof sum], sizeof sum);
    return sum == size_ * (size_ + 1.0) / 2;
  }

  int window() const { return static_cast<int>(requests_.size()); }
  char* message(int slot) { return sent_.data() + int64_t{slot} * bytes_; }

  void allReduce(int64_t times) {
    for (int64_t i = 0; i < times; ++i)
      MPI_Allreduce(sent_.data(), received_.data(), bytes_ / 8, MPI_DOUBLE, MPI_SUM, comm_);
  }

  void roundTrip(int64_t times) {
    for (int64_t i = 0; i < times; ++i) {
      if (rank_ == 0) MPI_Send(sent_.data(), bytes_, MPI_BYTE, 1, 0, comm_);
      MPI_Recv(sent_.data(), bytes_, MPI_BYTE, 1 - rank_, 0, comm_, MPI_STATUS_IGNORE);
      if (rank_ == 1) MPI_Send(sent_.data(), bytes_, MPI_BYTE, 0, 0, comm_);
    }
  }

  // The buffers swap, so that what is sent has just been written, as in a halo.
  void exchange(int64_t times) {
    for (int64_t i = 0; i < times; ++i) {
      MPI_Request both[2];
      MPI_Irecv(i % 2 == 0 ? received_.data() : sent_.data(), bytes_, MPI_BYTE, 1 - rank_, 0, comm_,
                &both[0]);
      MPI_Isend(i % 2 == 0 ? sent_.data() : received_.data(), bytes_, MPI_BYTE, 1 - rank_, 0, comm_,
                &both[1]);
      MPI_Waitall(2, both, MPI_STATUSES_IGNORE);
    }
  }

  void stream(int64_t times) {
    for (int64_t i = 0; i < times; ++i) {
      for (int slot = 0; slot < window(); ++slot) {
        if (rank_ == 0) MPI_Isend(message(slot), bytes_, MPI_BYTE, 1, 0, comm_, &requests_[slot]);
        if (rank_ == 1) MPI_Irecv(message(slot), bytes_, MPI_BYTE, 0, 0, comm_, &requests_[slot]);
      }
      endWindow();
    }
  }

  void persistentStream(int64_t times) {
    for (int64_t i = 0; i < times; ++i) {
      MPI_Startall(window(), requests_.data());
      endWindow();
    }
  }

  void endWindow() {
    MPI_Waitall(window(), requests_.data(), MPI_STATUSES_IGNORE);
    if (rank_ == 0) MPI_Recv(nullptr, 0, MPI_BYTE, 1, 0, comm_, MPI_STATUS_IGNORE);
    if (rank_ == 1) MPI_Send(nullptr, 0, MPI_BYTE, 0, 0, comm_);
  }

  int kind_;
  int bytes_;
  int rank_ = 0;
  int size_ = 0;
  MPI_Comm comm_;
  std::vector<char> sent_;
  std::vector<char> received_;
  std::vector<MPI_Request> requests_;
};

}  // namespace rankgauge::binding
