// Plays CoverageTest's commands on a Coverage. "add START END" covers an interval, and prints how
// much that gained; "ask START END" prints how much of one is covered.
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

#include "base/coverage.h"

using rankgauge::Span;

// The arguments are the first capacity, and the one up to which it doubles.
int main(int count, char** arguments) {
  if (count != 3) return 2;
  std::vector<Span> memory(strtoul(arguments[1], nullptr, 10));
  const size_t most = strtoul(arguments[2], nullptr, 10);
  rankgauge::Coverage coverage{};
  coverage.moveTo(memory.data(), static_cast<int>(memory.size()));
  std::string command;
  for (int64_t start = 0, end = 0; std::cin >> command >> start >> end;) {
    if (coverage.isFull() && memory.size() < most) {
      std::vector<Span> larger(2 * memory.size());
      coverage.moveTo(larger.data(), static_cast<int>(larger.size()));
      memory.swap(larger);
    }
    int64_t answer = 0;
    if (command == "add") {
      coverage.add(start, end, [&](const Span& gain) { answer += gain.coveredWithin(start, end); });
    } else if (end > start) {
      answer = coverage.overlap(Span::solid(start, end));
    }
    std::cout << answer << '\n';
  }
}
