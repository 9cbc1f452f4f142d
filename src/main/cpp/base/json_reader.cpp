#include "base/json_reader.h"

#include <cctype>
#include <clocale>
#include <cstdlib>

#include "base/packing.h"

namespace rankgauge {

char JsonReader::peek() {
  takeBytes(rest_, rest_.find_first_not_of(" \n\r\t"));
  check(rest_.empty() ? EBADMSG : 0);
  return rest_[0];
}

bool JsonReader::take(char letter) { return peek() == letter && !takeBytes(rest_, 1).empty(); }

void JsonReader::expect(char letter) { check(take(letter) ? 0 : EBADMSG); }

std::string JsonReader::word() {
  peek();
  const std::string_view word = takeBytes(rest_, rest_.find_first_of(",]} \n\r\t"));
  check(word.empty() ? EBADMSG : 0);
  return std::string(word);
}

std::string JsonReader::text() {
  expect('"');
  std::string text;
  for (;;) {
    text += takeBytes(rest_, rest_.find_first_of("\"\\"));
    if (take('"')) return text;
    expect('\\');
    const char escaped = rankgauge::take<char>(rest_);
    const size_t control = std::string_view("bfnrt").find(escaped);
    if (escaped == 'u') {
      // Both writers use this only for control characters.
      text += static_cast<char>(strtol(std::string(takeBytes(rest_, 4)).c_str(), nullptr, 16));
    } else {
      text += control == std::string_view::npos ? escaped : "\b\f\n\r\t"[control];
    }
  }
}

int64_t JsonReader::integer() {
  check(peek() == '-' || isdigit(peek()) != 0 ? 0 : EBADMSG);
  const char after = JsonReader(rest_.substr(rest_.find_first_not_of("-0123456789"))).peek();
  const bool isReal = after == '.' || after == 'E';
  return isReal ? static_cast<int64_t>(number()) : strtoll(word().c_str(), nullptr, 10);
}

double JsonReader::number() {
  // The program's own locale may have another decimal mark.
  static locale_t plain = newlocale(LC_NUMERIC_MASK, "C", nullptr);
  return strtod_l(word().c_str(), nullptr, plain);
}

std::string_view JsonReader::raw() {
  const std::string_view from = rest_;
  skip();
  return from.substr(0, from.size() - rest_.size());
}

// NOLINTNEXTLINE(misc-no-recursion): items limits the depth.
void JsonReader::skip() {
  if (peek() == '{') return members([](const std::string& /*key*/) {});
  if (peek() == '[') return elements([this](size_t /*index*/) { skip(); });
  peek() == '"' ? text() : word();
}

}  // namespace rankgauge
