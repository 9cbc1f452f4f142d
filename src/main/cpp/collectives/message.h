// A list of memory ranges that is sent as one message of bytes.
#pragma once

#include <algorithm>
#include <vector>

#include "abi/large_count.h"
#include "collectives/algorithms.h"
#include "collectives/layout.h"

namespace rankgauge::collectives {

class Message {
 public:
  Message() = default;

  // The blocks of `count` ranks, starting at rank `first` and wrapping around.
  Message(const Layout& blocks, int first, int count) {
    for (int i = 0; i < count; ++i) {
      const int rank = blocks.wrap(first + i);
      add(blocks.at(rank), blocks.bytes[rank]);
    }
  }

  void add(char* start, int64_t bytes) {
    if (bytes == 0) return;
    if (!parts_.empty() && parts_.back().start + parts_.back().bytes == start) {
      parts_.back().bytes += bytes;
    } else {
      parts_.push_back({start, bytes});
    }
    bytes_ += bytes;
  }

  int64_t bytes() const { return bytes_; }

  // Calls visit(start, bytes) for each range within the message's bytes [from, from + most).
  template <class Visit>
  void forEachPart(int64_t from, int64_t most, Visit visit) const {
    for (const Part& part : parts_) {
      const int64_t bytes = std::min(part.bytes - from, most);
      if (bytes > 0) {
        visit(part.start + from, bytes);
        most -= bytes;
      }
      from = std::max<int64_t>(from - part.bytes, 0);
    }
  }

  Message slice(int64_t from, int64_t most) const {
    Message part;
    forEachPart(from, most, [&part](char* start, int64_t bytes) { part.add(start, bytes); });
    return part;
  }

 private:
  friend class MpiMessage;

  struct Part {
    char* start;
    int64_t bytes;
  };

  std::vector<Part> parts_;
  int64_t bytes_ = 0;
};

// A Message as MPI's buffer, count and datatype. MPI keeps a freed type alive for the operations
// that use it.
class MpiMessage {
 public:
  explicit MpiMessage(const Message& message) {
    constexpr int64_t kLongest = 1 << 30;
    if (message.parts_.empty()) return;
    data = message.parts_[0].start;
    if (message.parts_.size() == 1 && message.bytes() <= kLongest) {
      count = static_cast<int>(message.bytes());
      return;
    }
    std::vector<int> lengths;
    std::vector<MPI_Aint> offsets;
    for (const Message::Part& part : message.parts_) {
      for (int64_t done = 0; done < part.bytes; done += kLongest) {
        lengths.push_back(static_cast<int>(std::min(kLongest, part.bytes - done)));
        offsets.push_back(part.start + done - data);
      }
    }
    PMPI_Type_create_hindexed(static_cast<int>(lengths.size()), lengths.data(), offsets.data(),
                              MPI_BYTE, &type);
    PMPI_Type_commit(&type);
    count = 1;
  }

  ~MpiMessage() {
    if (type != MPI_BYTE) PMPI_Type_free(&type);
  }
  MpiMessage(const MpiMessage&) = delete;
  MpiMessage& operator=(const MpiMessage&) = delete;

  // Both ends know that a message is empty, so neither waits for it.
  int peer(int rank) const { return count == 0 ? MPI_PROC_NULL : rank; }

  char* data = nullptr;
  int count = 0;
  MPI_Datatype type = MPI_BYTE;
};

}  // namespace rankgauge::collectives
