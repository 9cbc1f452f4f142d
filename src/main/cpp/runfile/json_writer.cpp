#include "runfile/json_writer.h"

#include <algorithm>
#include <cinttypes>
#include <cmath>

namespace rankgauge {

JsonWriter& JsonWriter::key(std::string_view name) {
  separate();
  newLine();
  quote(name);
  fputs(": ", file_);
  needsComma_ = false;
  return *this;
}

void JsonWriter::open(char bracket) {
  separate();
  fputc(bracket, file_);
  depth_ += bracket == '{' ? 1 : 0;
  needsComma_ = false;
}

void JsonWriter::close(char bracket) {
  if (bracket == '}') {
    --depth_;
    newLine();
  }
  fputc(bracket, file_);
  if (depth_ == 0) fputc('\n', file_);
  needsComma_ = true;
}

void JsonWriter::value(int64_t number) {
  separate();
  fprintf(file_, "%" PRId64, number);
}

void JsonWriter::value(double number) {
  separate();
  fprintf(file_, "%.0f", number);
}

// printf would write the decimal mark of the program's locale.
void JsonWriter::fraction(double number) {
  constexpr int64_t kScale = 1000000;
  const double whole = floor(number);
  const int64_t part = std::min<int64_t>(llround((number - whole) * kScale), kScale - 1);
  separate();
  fprintf(file_, "%.0f.%06" PRId64, whole, part);
}

void JsonWriter::boolean(bool truth) {
  separate();
  fputs(truth ? "true" : "false", file_);
}

void JsonWriter::text(std::string_view utf8) {
  separate();
  quote(utf8);
}

void JsonWriter::separate() {
  if (needsComma_) fputc(',', file_);
  needsComma_ = true;
}

void JsonWriter::newLine() { fprintf(file_, "\n%*s", 2 * depth_, ""); }

void JsonWriter::quote(std::string_view utf8) {
  fputc('"', file_);
  for (const char letter : utf8) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < ' ') {
      fprintf(file_, "\\u%04x", byte);
    } else {
      if (byte == '"' || byte == '\\') fputc('\\', file_);
      fputc(byte, file_);
    }
  }
  fputc('"', file_);
}

}  // namespace rankgauge
