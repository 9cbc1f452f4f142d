#include "watcher/rank_stacks.h"

#include <linux/memfd.h>
#include <sys/syscall.h>

#include "base/errors.h"
#include "recorder/state.h"
#include "stacks/packed_tree.h"

namespace rankgauge::watcher {
namespace {

void answer(const Rank& rank, Message message, int descriptor = -1) {
  Envelope envelope;
  envelope.message = message;
  envelope.send(rank.connection, descriptor);
}

}  // namespace

void beginSampling(Rank& rank, const std::string& description) {
  const int error = errorOf([&] {
    const SampledRank sampled = SampledRank::unpack(description);
    check(seesOwnProcesses() && sampled.facts.process == rank.pid ? 0 : ESRCH);
    rank.sampler = std::make_shared<StackSampler>(sampled, rank.memory);
  });
  answer(rank, {Message::kSample, error});
}

void endSampling(Rank& rank) {
  if (rank.sampler != nullptr) rank.sampler->stop();
  readTree(rank);
  const auto file = static_cast<int>(syscall(SYS_memfd_create, "stacks", MFD_CLOEXEC));
  const bool isWhole =
      write(file, rank.tree.data(), rank.tree.size()) == static_cast<ssize_t>(rank.tree.size());
  answer(rank, {Message::kStacks}, isWhole ? file : -1);
  close(file);
}

void readTree(Rank& rank) {
  errorOf([&] {
    if (rank.sampler != nullptr) {
      rank.tree = rank.sampler->pack();
      return;
    }
    const ProcessMemory arena(rank.arena);
    const auto kept = arena.at<KeptTree>(offsetof(State, callTree));
    std::string tree = arena.bytes(reinterpret_cast<uint64_t>(kept.bytes) - rank.arenaAddress,
                                   std::min(kept.size, Arena::kLargest));
    if (isWholeTree(tree)) rank.tree = std::move(tree);
  });
}

}  // namespace rankgauge::watcher
