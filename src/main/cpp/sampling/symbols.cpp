#include "sampling/symbols.h"

#include <cxxabi.h>
#include <link.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "base/mapped_file.h"
#include "base/text.h"

namespace rankgauge {
namespace {

using Names = std::map<uintptr_t, std::string>;

std::string demangled(const std::string& symbol) {
  char* plain = startsWith(symbol, "_Z")
                    ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                    : nullptr;
  std::string name = plain == nullptr ? symbol : plain;
  free(plain);
  return name;
}

// Zeros for what lies outside the file, which may have been replaced since it was loaded.
template <class T>
T itemAt(std::string_view file, uint64_t offset) {
  T item{};
  if (offset <= file.size() && sizeof item <= file.size() - offset)
    memcpy(&item, &file[offset], sizeof item);
  return item;
}

// dladdr would know only exported functions, and so none of a program's own.
void nameFromTables(std::string_view file, uintptr_t base, Names& names) {
  const auto header = itemAt<ElfW(Ehdr)>(file, 0);
  const auto section = [&](uint64_t index) {
    return itemAt<ElfW(Shdr)>(file, header.e_shoff + index * sizeof(ElfW(Shdr)));
  };
  for (uint64_t index = 0; index < header.e_shnum; ++index) {
    const ElfW(Shdr) table = section(index);
    if ((table.sh_type != SHT_SYMTAB && table.sh_type != SHT_DYNSYM) || table.sh_size > file.size())
      continue;
    const uint64_t strings = section(table.sh_link).sh_offset;
    for (uint64_t at = 0; at < table.sh_size; at += sizeof(ElfW(Sym))) {
      const auto symbol = itemAt<ElfW(Sym)>(file, table.sh_offset + at);
      if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || strings + symbol.st_name >= file.size())
        continue;
      const uintptr_t start = base + symbol.st_value;
      for (auto found = names.lower_bound(start);
           found != names.end() && found->first < start + symbol.st_size; ++found) {
        const std::string_view text = file.substr(strings + symbol.st_name);
        found->second = demangled(std::string(text.substr(0, text.find('\0'))));
      }
    }
  }
}

int nameWithin(dl_phdr_info* object, size_t /*size*/, void* all) {
  Names& names = *static_cast<Names*>(all);
  const bool isProgram = object->dlpi_name[0] == 0;
  const std::string path = isProgram ? program_invocation_short_name : object->dlpi_name;
  const std::string file = std::string(fileNameOf(path));
  const bool isProbe = startsWith(file, "librankgauge_");
  bool any = false;
  for (int i = 0; i < object->dlpi_phnum; ++i) {
    const ElfW(Phdr)& segment = object->dlpi_phdr[i];
    const uintptr_t start = object->dlpi_addr + segment.p_vaddr;
    for (auto found = names.lower_bound(start); segment.p_type == PT_LOAD && found != names.end() &&
                                                found->first < start + segment.p_memsz;
         ++found) {
      char offset[24];
      snprintf(offset, sizeof offset, "+0x%zx", found->first - object->dlpi_addr);
      found->second = isProbe ? "" : file + offset;
      any = true;
    }
  }
  if (any && !isProbe)
    nameFromFile(isProgram ? "/proc/self/exe" : object->dlpi_name, object->dlpi_addr, names);
  return 0;
}

}  // namespace

void nameFromFile(const char* path, uintptr_t base, Names& names) {
  nameFromTables(MappedFile(path).bytes(), base, names);
}

void nameAddresses(Names& names) {
  for (auto& entry : names) entry.second = "[unknown]";
  dl_iterate_phdr(nameWithin, &names);
}

}  // namespace rankgauge
