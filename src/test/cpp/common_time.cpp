// Seeded property checks of the instants and of the clock's estimate. Prints what fails.
#include <cstdio>
#include <random>
#include <vector>

#include "base/instants.h"
#include "sampling/clock_estimate.h"

namespace {

using namespace rankgauge;

constexpr int64_t kNow = 1800000000000000000;
constexpr int64_t kMilli = 1000000;

void expect(bool holds, const char* property) {
  if (!holds) printf("%s\n", property);
}

int64_t below(std::mt19937_64& random, int64_t limit) {
  return static_cast<int64_t>(random() % limit);
}

// Thinning gives what sampling at the higher level from the start would have given.
void checkThinning(std::mt19937_64& random) {
  const int64_t start = kNow + below(random, 1000000 * kMilli);
  const int64_t end = start + below(random, 500 * kMilli);
  instants::Cells cells{0, instants::cellAfter(0, start), 0};
  std::vector<int64_t> times;
  for (; cells.end() < instants::cellAfter(0, end); ++cells.count)
    times.push_back(instants::timeOf(0, cells.end()));
  while (cells.level < 13) {
    cells.coarsen(times.data());
    expect(cells.first == instants::cellAfter(cells.level, start), "the first cell");
    expect(cells.end() == instants::cellAfter(cells.level, end), "the last cell");
    for (int64_t i = 0; i < cells.count; ++i) {
      expect(times[i] == instants::timeOf(cells.level, cells.first + i), "a kept instant");
      expect(times[i] / instants::stepOf(cells.level) == cells.first + i, "an instant's cell");
    }
  }
}

void checkSpread(int level) {
  int quarters[4] = {};
  const int64_t step = instants::stepOf(level);
  for (int64_t cell = kNow / step; cell < kNow / step + 4000; ++cell)
    ++quarters[instants::timeOf(level, cell) % step * 4 / step];
  for (const int count : quarters) expect(count > 880 && count < 1120, "the spread within a step");
}

// A clock that is off by up to an hour and 500 ppm, over a link of 40 us with slow answers.
void checkEstimate(std::mt19937_64& random) {
  const int64_t offset = below(random, 7200000 * kMilli) - 3600000 * kMilli;
  const int64_t ppm = below(random, 1000) - 500;
  const auto trueOffset = [=](int64_t since) { return offset + since / 1000 * ppm / 1000; };
  ClockEstimate estimate;
  int64_t count = 0;
  for (int64_t since = 0; since < 60000 * kMilli; ++count) {
    const int64_t there = 20000 + (count % 5 == 4 ? 3 * kMilli : below(random, 5000));
    const int64_t back = 20000 + below(random, 5000);
    estimate.add({kNow + since, trueOffset(since) + (there - back) / 2, there + back});
    since += std::min(10 * kMilli + since / 4, 2000 * kMilli);
    const int64_t miss =
        estimate.mapping().commonTime(kNow + since) - kNow - since - trueOffset(since);
    expect(std::abs(miss) < (since < 1000 * kMilli ? 60000 : 25000), "the predicted time");
  }
  expect(estimate.mapping().error >= 20000 && estimate.mapping().error < 40000, "the error");
}

}  // namespace

int main() {
  // NOLINTNEXTLINE(cert-msc32-c,cert-msc51-cpp): a failure must repeat.
  std::mt19937_64 random(1);
  for (int round = 0; round < 200; ++round) {
    checkThinning(random);
    checkEstimate(random);
  }
  for (const int level : {0, 1, 5, 20}) checkSpread(level);
  puts("checked");
}
