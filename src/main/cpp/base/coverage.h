// Interval arithmetic for GPU time: the union of intervals that arrive in any order, and its
// overlap with another such union.
#pragma once

#include <algorithm>
#include <cstdint>

namespace rankgauge {

// The interval [start, end), of which `covered` ticks count. A span is solid if all of it is
// covered; otherwise the covered ticks are taken to be spread evenly.
struct Span {
  int64_t start;
  int64_t end;
  int64_t covered;

  static Span solid(int64_t start, int64_t end) { return {start, end, end - start}; }

  int64_t length() const { return end - start; }
  bool isSolid() const { return covered == length(); }
  int64_t coveredWithin(int64_t from, int64_t to) const;
};

// A union of intervals, as plain data in memory that the owner supplies. It is exact until that
// memory is full. Then the newer half of the spans stays exact, and older spans merge, more
// coarsely with age. Their total stays exact, so only the two ends of an interval that arrives very
// late are estimated.
class Coverage {
 public:
  void moveTo(Span* memory, int capacity);
  void clear();

  int capacity() const { return capacity_; }
  // Whether the next addition would merge old spans.
  bool isFull() const { return size_ + kMaxGrowth > capacity_; }
  bool reachesPast(int64_t time) const { return size_ > 0 && spans_[size_ - 1].end > time; }

  // Covers an interval, and passes what was not covered before to `gain`, as Spans.
  template <class Gain>
  void add(int64_t start, int64_t end, Gain gain) {
    if (end <= start) return;
    if (isFull()) coarsen();
    const int first = firstPast(start - 1);
    int last = first;
    int64_t reached = start;
    for (; last < size_ && spans_[last].start <= end; ++last) {
      const Span& old = spans_[last];
      if (old.start > reached) gain(Span::solid(reached, old.start));
      const int64_t from = std::max(old.start, start);
      reached = std::min(old.end, end);
      const int64_t holes = reached - from - old.coveredWithin(from, reached);
      if (holes > 0) gain(Span{from, reached, holes});
    }
    if (end > reached) gain(Span::solid(reached, end));
    replace(first, last, Span::solid(start, end));
  }

  // How many of the span's covered ticks are also covered by this union.
  int64_t overlap(const Span& span) const;

 private:
  // An interval within a merged span cuts it in three.
  static constexpr int kMaxGrowth = 2;
  static constexpr int kFinest = 16;

  int firstPast(int64_t time) const;
  void replace(int first, int last, Span solid);
  void coarsen();
  int mergeFirst(int count, int64_t now);

  Span* spans_;
  int size_;
  int capacity_;
  // A merged span's length is at most its age >> fineness_.
  int fineness_;
};

}  // namespace rankgauge
