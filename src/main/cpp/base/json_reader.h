// A streaming reader for JSON from JsonWriter or Jackson. See json_writer.h for why no library is
// used. Malformed text throws std::system_error.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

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

  std::string text();
  int64_t integer();
  double number();
  bool boolean() { return word() == "true"; }

 private:
  template <class Read>
  void items(char open, char close, Read read) {
    expect(open);
    while (!take(close)) {
      read();
      take(',');
    }
  }

  char peek();
  bool take(char letter);
  void expect(char letter);
  std::string word();
  void skip();

  std::string_view rest_;
};

}  // namespace rankgauge
