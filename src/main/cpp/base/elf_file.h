// Reads a program or a library. The bytes may be anything: what lies outside them reads as zeros.
#pragma once

#include <link.h>

#include <cstring>
#include <functional>
#include <string>
#include <string_view>

namespace rankgauge {

class ElfFile {
 public:
  // The bytes must outlive this.
  explicit ElfFile(std::string_view bytes) : bytes_(bytes), header_(itemAt<ElfW(Ehdr)>(0)) {}

  // In hexadecimal; empty if it has none.
  std::string buildId() const;
  // The name of its separate debug file, or empty.
  std::string debugLink() const;
  bool isProgram() const;

  // Addresses are those of the file, before it is loaded. These two give 0 if there is none.
  uint64_t addressOfSegment(uint32_t type) const;
  uint64_t addressOfCodeAt(uint64_t offsetOfMapping) const;
  // From there to the end of its segment.
  std::string_view bytesAt(uint64_t address) const;

  // Of both symbol tables, with the function's address, size and name.
  void forEachFunction(
      const std::function<void(uint64_t, uint64_t, std::string_view)>& visit) const;

 private:
  template <class T>
  T itemAt(uint64_t offset) const {
    T item{};
    if (offset <= bytes_.size() && sizeof item <= bytes_.size() - offset)
      memcpy(&item, &bytes_[offset], sizeof item);
    return item;
  }

  std::string_view range(uint64_t offset, uint64_t size) const;
  std::string_view textAt(const ElfW(Shdr) & strings, uint64_t offset) const;
  ElfW(Phdr) segment(uint64_t index) const;
  ElfW(Shdr) section(uint64_t index) const;

  std::string_view bytes_;
  ElfW(Ehdr) header_;
};

// Of the notes in a file or in memory; in hexadecimal, or empty.
std::string buildIdIn(std::string_view notes);

}  // namespace rankgauge
