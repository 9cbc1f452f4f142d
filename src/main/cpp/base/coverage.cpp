#include "base/coverage.h"

#include <cmath>
#include <cstring>

namespace rankgauge {
namespace {

int64_t shareOf(int64_t amount, int64_t part, int64_t whole) {
  if (amount == whole) return part;
  if (part == whole) return amount;
  return llround(static_cast<double>(amount) * static_cast<double>(part) /
                 static_cast<double>(whole));
}

}  // namespace

// Computed as a difference of running totals, so that a span's parts add up to the whole.
int64_t Span::coveredWithin(int64_t from, int64_t to) const {
  const auto before = [this](int64_t time) {
    return shareOf(covered, std::clamp(time, start, end) - start, length());
  };
  return before(to) - before(from);
}

void Coverage::moveTo(Span* memory, int capacity) {
  std::copy_n(spans_, size_, memory);
  spans_ = memory;
  capacity_ = capacity;
  fineness_ = kFinest;
}

void Coverage::clear() {
  size_ = 0;
  fineness_ = kFinest;
}

int64_t Coverage::overlap(const Span& span) const {
  int64_t covered = 0;
  for (int i = firstPast(span.start); i < size_ && spans_[i].start < span.end; ++i) {
    const Span& own = spans_[i];
    const int64_t from = std::max(own.start, span.start);
    const int64_t to = std::min(own.end, span.end);
    covered += shareOf(own.coveredWithin(from, to), span.coveredWithin(from, to), to - from);
  }
  return covered;
}

int Coverage::firstPast(int64_t time) const {
  if (!reachesPast(time)) return size_;
  const auto isOver = [time](const Span& span) { return span.end <= time; };
  return static_cast<int>(std::partition_point(spans_, spans_ + size_, isOver) - spans_);
}

// Replaces the spans [first, last) with `solid`. An old span's part that extends beyond it is
// joined to it if fully covered, and otherwise becomes a span of its own.
void Coverage::replace(int first, int last, Span solid) {
  Span left{};
  Span right{};
  if (first < last && spans_[first].start < solid.start) {
    const Span& old = spans_[first];
    left = {old.start, solid.start, old.coveredWithin(old.start, solid.start)};
  }
  if (first < last && spans_[last - 1].end > solid.end) {
    const Span& old = spans_[last - 1];
    right = {solid.end, old.end, old.coveredWithin(solid.end, old.end)};
  }
  Span parts[1 + kMaxGrowth];
  int count = 0;
  if (!left.isSolid()) parts[count++] = left;
  parts[count++] = Span::solid(solid.start - (left.isSolid() ? left.length() : 0),
                               solid.end + (right.isSolid() ? right.length() : 0));
  if (!right.isSolid()) parts[count++] = right;
  memmove(spans_ + first + count, spans_ + last, (size_ - last) * sizeof(Span));
  std::copy_n(parts, count, spans_ + first);
  size_ += count - (last - first);
}

void Coverage::coarsen() {
  const int older = size_ - capacity_ / 2;
  const int64_t now = spans_[size_ - 1].end;
  int kept = mergeFirst(older, now);
  while (kept > capacity_ / 4) {
    --fineness_;
    kept = mergeFirst(kept, now);
  }
  fineness_ = std::max(fineness_, 0);
  std::copy(spans_ + older, spans_ + size_, spans_ + kept);
  size_ -= older - kept;
}

// Merges neighbours among the first `count` spans, and returns how many remain.
int Coverage::mergeFirst(int count, int64_t now) {
  int kept = 1;
  for (int i = 1; i < count; ++i) {
    Span& earlier = spans_[kept - 1];
    const Span next = spans_[i];
    if (fineness_ < 0 || next.end - earlier.start <= (now - next.end) >> fineness_) {
      earlier = {earlier.start, next.end, earlier.covered + next.covered};
    } else {
      spans_[kept++] = next;
    }
  }
  return kept;
}

}  // namespace rankgauge
