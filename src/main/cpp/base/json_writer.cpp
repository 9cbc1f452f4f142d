#include "base/json_writer.h"

#include <algorithm>
#include <charconv>
#include <cinttypes>
#include <cmath>
#include <cstdlib>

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
  char digits[24];
  fwrite(digits, 1, std::to_chars(digits, std::end(digits), number).ptr - digits, file_);
}

void JsonWriter::values(const std::vector<int64_t>& numbers) {
  open('[');
  for (const int64_t number : numbers) value(number);
  close(']');
}

// printf would write the decimal mark of the program's locale.
void JsonWriter::value(double number) {
  constexpr int64_t kScale = 1000000000000;
  const double whole = floor(number);
  const int64_t part = std::min<int64_t>(llround((number - whole) * kScale), kScale - 1);
  separate();
  fprintf(file_, "%.0f", whole);
  if (part > 0) fprintf(file_, ".%012" PRId64, part);
}

void JsonWriter::raw(std::string_view json) {
  separate();
  fwrite(json.data(), 1, json.size(), file_);
}

void JsonWriter::null() { raw("null"); }

void JsonWriter::boolean(bool truth) { raw(truth ? "true" : "false"); }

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

std::string textOf(const std::function<void(FILE*)>& write) {
  struct Memory {
    char* bytes = nullptr;
    size_t length = 0;
    FILE* stream = open_memstream(&bytes, &length);

    ~Memory() {
      if (stream != nullptr) fclose(stream);
      free(bytes);
    }
  } memory;
  if (memory.stream != nullptr) write(memory.stream);
  if (memory.stream == nullptr || fflush(memory.stream) != 0 || ferror(memory.stream) != 0)
    throw std::bad_alloc();
  return {memory.bytes, memory.length};
}

}  // namespace rankgauge
