// A streaming reader for JSON from JsonWriter or Jackson. See json_writer.h for why no library is
// used. Malformed text throws std::system_error.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"

namespace rankgauge {

class JsonReader {
 public:
  explicit JsonReader(std::string_view text) : rest_(text) {}

  // Calls `read(key)` for each member of an object that is not null. A value that it does not read
  // is skipped.
  template <class Read>
  void members(Read read) {
    items('{', '}', [&] {
      const std::string key = text();
      expect(':');
      const size_t before = peek() == 'n' ? 0 : rest_.size();
      if (before > 0) read(key);
      if (before == 0 || before == rest_.size()) skip();
    });
  }

  // Calls `read(index)` for each element of an array.
  template <class Read>
  void elements(Read read) {
    size_t index = 0;
    items('[', ']', [&] { read(index++); });
  }

  // Reads an array as a column of a table, which grows to its length.
  template <class Row, class ReadCell>
  void column(std::vector<Row>& table, ReadCell readCell) {
    elements([&](size_t index) {
      readCell(index < table.size() ? table[index] : table.emplace_back());
    });
  }

  std::vector<int64_t> integers() {
    std::vector<int64_t> all;
    elements([&](size_t /*index*/) { all.push_back(integer()); });
    return all;
  }

  std::string text();
  int64_t integer();
  double number();
  // The next value as it is written.
  std::string_view raw();
  bool boolean() { return word() == "true"; }

 private:
  template <class Read>
  void items(char open, char close, Read read) {
    expect(open);
    check(++depth_ > kDeepest ? EBADMSG : 0);
    while (!take(close)) {
      read();
      take(',');
    }
    --depth_;
  }

  char peek();
  bool take(char letter);
  void expect(char letter);
  std::string word();
  void skip();

  static constexpr int kDeepest = 100;

  std::string_view rest_;
  int depth_ = 0;
};

}  // namespace rankgauge
