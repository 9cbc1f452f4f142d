// A program or library as the dynamic loader has mapped it: its symbols and its bound references.
// Nothing here allocates, since it may run before the process's allocator is ready.
#pragma once

#include <link.h>

#include <cstdint>
#include <cstring>

namespace rankgauge {

class LoadedObject {
 public:
  explicit LoadedObject(const dl_phdr_info& info);

  // Empty for the program.
  const char* path() const { return path_; }
  uintptr_t base() const { return base_; }
  bool contains(uintptr_t address) const { return segmentOf(address) != nullptr; }
  // As mprotect takes it, once the loader has relocated the object.
  int protectionOf(uintptr_t address) const;

  // Null unless the object itself defines the name.
  const ElfW(Sym) * definitionOf(const char* name) const;
  bool defines(const char* name) const { return definitionOf(name) != nullptr; }
  // 0 unless it defines a plain function of that name.
  uintptr_t functionNamed(const char* name) const;

  // Visits each word in which the loader keeps a symbol's address, with the symbol's name.
  template <class Visit>
  void forEachReference(Visit visit) const {
    for (const Relocations& table : relocations_) {
      for (size_t i = 0; i < table.bytes / sizeof(ElfW(Rela)); ++i) {
        const ElfW(Rela)& entry = table.first[i];
        if (holdsAddress(entry)) {
          visit(base_ + entry.r_offset, strings_ + symbols_[ELF64_R_SYM(entry.r_info)].st_name);
        }
      }
    }
  }

 private:
  struct Relocations {
    const ElfW(Rela) * first;
    size_t bytes;
  };

  static bool holdsAddress(const ElfW(Rela) & entry);
  void readDynamicSection(const ElfW(Dyn) * entry);
  const ElfW(Phdr) * segmentOf(uintptr_t address) const;
  bool isDefinition(uint32_t index, const char* name) const;

  const char* path_;
  uintptr_t base_;
  const ElfW(Phdr) * segments_;
  size_t segmentCount_;
  const ElfW(Sym) * symbols_ = nullptr;
  const char* strings_ = nullptr;
  const uint32_t* gnuHash_ = nullptr;
  const uint32_t* sysvHash_ = nullptr;
  Relocations relocations_[2] = {};
};

template <class Visit>
void forEachLoadedObject(Visit visit) {
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t /*size*/, void* visitor) {
        (*static_cast<Visit*>(visitor))(LoadedObject(*info));
        return 0;
      },
      &visit);
}

// Writes words into an object's read-only pages, and protects them again when it is destroyed.
class ObjectWriter {
 public:
  explicit ObjectWriter(const LoadedObject& object) : object_(object) {}
  ~ObjectWriter() { protect(); }
  ObjectWriter(const ObjectWriter&) = delete;
  ObjectWriter& operator=(const ObjectWriter&) = delete;

  // False if the system forbids it.
  bool write(uintptr_t address, uintptr_t word);

 private:
  struct Page {
    uintptr_t start;
    int protection;
  };

  bool unprotect(uintptr_t address);
  void protect();

  const LoadedObject& object_;
  Page pages_[64] = {};
  size_t pageCount_ = 0;
};

inline uintptr_t wordAt(uintptr_t address) {
  uintptr_t word = 0;
  memcpy(&word, reinterpret_cast<const void*>(address), sizeof word);
  return word;
}

}  // namespace rankgauge
