// A streaming JSON writer. The probe uses no JSON library because it must build with only a
// compiler and MPI, and it runs inside the user's processes.
#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace rankgauge {

class JsonWriter {
 public:
  explicit JsonWriter(FILE* file) : file_(file) {}

  // Starts a member of an object; its value comes next.
  JsonWriter& key(std::string_view name);

  // `bracket` is '{' or '['; close takes its partner.
  void open(char bracket);
  void close(char bracket);

  void value(int64_t number);
  // Not negative; rounded to twelve decimals.
  void value(double number);
  void values(const std::vector<int64_t>& numbers);
  // A value that is JSON already.
  void raw(std::string_view json);
  void null();
  void boolean(bool truth);
  void text(std::string_view utf8);

 private:
  void separate();
  void newLine();
  void quote(std::string_view utf8);

  FILE* file_;
  int depth_ = 0;
  bool needsComma_ = false;
};

// Returns what `write` writes to the stream.
std::string textOf(const std::function<void(FILE*)>& write);

}  // namespace rankgauge
