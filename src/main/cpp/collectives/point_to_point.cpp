#include "collectives/point_to_point.h"

namespace rankgauge::collectives {
namespace {

constexpr int kUsualFanout = 4;

class AllGatherCall {
 public:
  AllGatherCall(const Layout& blocks, const AlgorithmParameters& parameters, int rank,
                MPI_Comm comm)
      : blocks_(blocks), parameters_(parameters), rank_(rank), size_(blocks.size), comm_(comm) {}

  int code() const { return code_; }

  void gatherAndBroadcast() {
    if (rank_ > 0) send(own(), 0);
    for (int from = 1; rank_ == 0 && from < size_; ++from) receive({blocks_, from, 1}, from);

    // A tree, or chains that hang from rank 0.
    const int64_t chains = parameters_.chainFanout;
    const int64_t fanout = parameters_.treeFanout > 0 ? parameters_.treeFanout : kUsualFanout;
    const auto parent = chains > 0 ? std::max<int64_t>(rank_ - chains, 0) : (rank_ - 1) / fanout;
    const int64_t firstChild = chains == 0 ? rank_ * fanout + 1 : rank_ == 0 ? 1 : rank_ + chains;
    const int64_t children = chains == 0 ? fanout : rank_ == 0 ? chains : 1;
    const Message all(blocks_, 0, size_);
    for (int64_t done = 0; done < all.bytes(); done += segment(all.bytes())) {
      const Message part = all.slice(done, segment(all.bytes()));
      if (rank_ > 0) receive(part, static_cast<int>(parent));
      for (int64_t child = firstChild; child < firstChild + children && child < size_; ++child) {
        send(part, static_cast<int>(child));
      }
    }
  }

  // Each rank holds the blocks of the ranks that follow it, twice as many after each round.
  void bruck() {
    for (int held = 1; held < size_; held *= 2) {
      const int count = std::min(held, size_ - held);
      exchange({blocks_, rank_, count}, rank_ - held, {blocks_, rank_ + held, count}, rank_ + held);
    }
  }

  // One segment of every block goes around the whole ring before the next segment starts.
  void ring() {
    const int64_t largest = blocks_.largest();
    const int64_t length = segment(largest);
    for (int64_t done = 0; done < largest; done += length) {
      for (int round = 0; round < size_ - 1; ++round) {
        exchange(Message(blocks_, rank_ - round, 1).slice(done, length), rank_ + 1,
                 Message(blocks_, rank_ - round - 1, 1).slice(done, length), rank_ - 1);
      }
    }
  }

  // Neighbor exchange: pairs of ranks swap their blocks. Then each rank alternates between its two
  // neighbours, and forwards the pair of blocks that it received last.
  void neighbor() {
    const int pair = rank_ & ~1;
    const int outward = rank_ == pair ? -1 : 1;
    withPartner();
    int last = pair;
    for (int round = 1; round < size_ / 2; ++round) {
      const int side = round % 2 == 1 ? outward : -outward;
      const int next = pair + 2 * side * ((round + 1) / 2);
      exchange({blocks_, last, 2}, rank_ + side, {blocks_, next, 2}, rank_ + side);
      last = next;
    }
  }

  void withPartner() { exchange(own(), rank_ ^ 1, {blocks_, rank_ ^ 1, 1}, rank_ ^ 1); }

 private:
  Message own() const { return {blocks_, rank_, 1}; }

  int64_t segment(int64_t whole) const {
    return parameters_.segmentBytes > 0 ? std::min(parameters_.segmentBytes, whole) : whole;
  }

  void send(const Message& message, int to) { exchange(message, to, {}, 0); }
  void receive(const Message& message, int from) { exchange({}, 0, message, from); }

  void exchange(const Message& outgoing, int to, const Message& incoming, int from) {
    if (code_ != MPI_SUCCESS) return;
    const MpiMessage out(outgoing);
    const MpiMessage in(incoming);
    code_ =
        PMPI_Sendrecv(out.data, out.count, out.type, out.peer(blocks_.wrap(to)), 0, in.data,
                      in.count, in.type, in.peer(blocks_.wrap(from)), 0, comm_, MPI_STATUS_IGNORE);
  }

  const Layout& blocks_;
  const AlgorithmParameters& parameters_;
  int rank_;
  int size_;
  MPI_Comm comm_;
  int code_ = MPI_SUCCESS;
};

}  // namespace

int allGatherByMessages(int algorithm, const Layout& blocks, const AlgorithmParameters& parameters,
                        int rank, MPI_Comm comm) {
  AllGatherCall call(blocks, parameters, rank, comm);
  if (algorithm == BY_DEFAULT) {
    call.gatherAndBroadcast();
  } else if (algorithm == BY_BRUCK) {
    call.bruck();
  } else if (algorithm == BY_NEIGHBOR && blocks.size % 2 == 0) {
    call.neighbor();
  } else if (algorithm == BY_TWO_PROC) {
    call.withPartner();
  } else {
    call.ring();
  }
  return call.code();
}

}  // namespace rankgauge::collectives
