#include "sampling/symbols.h"

#include <cxxabi.h>
#include <link.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "base/elf_file.h"
#include "base/mapped_file.h"
#include "base/text.h"

namespace rankgauge {
namespace {

using Names = std::map<uintptr_t, std::string>;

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
      found->second = isProbe ? "" : withOffset(file, found->first - object->dlpi_addr);
      any = true;
    }
  }
  if (any && !isProbe)
    nameFromFile(isProgram ? "/proc/self/exe" : object->dlpi_name, object->dlpi_addr, names);
  return 0;
}

}  // namespace

std::string demangled(const std::string& symbol) {
  char* plain = startsWith(symbol, "_Z")
                    ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                    : nullptr;
  std::string name = plain == nullptr ? symbol : plain;
  free(plain);
  return name;
}

std::string withOffset(std::string_view file, uintptr_t offset) {
  char digits[24];
  snprintf(digits, sizeof digits, "+0x%zx", offset);
  return std::string(file) + digits;
}

// dladdr would know only exported functions, and so none of a program's own.
void nameFromFile(const char* path, uintptr_t base, Names& names) {
  const MappedFile file(path);
  std::map<uintptr_t, std::string_view> symbols;
  ElfFile(file.bytes())
      .forEachFunction([&](uint64_t start, uint64_t size, std::string_view versioned) {
        const std::string_view name = versioned.substr(0, versioned.find('@'));
        for (auto at = names.lower_bound(base + start);
             at != names.end() && at->first < base + start + size; ++at) {
          // Of a function's several names, such as write and __libc_write, the shortest is the
          // public one.
          std::string_view& best = symbols[at->first];
          if (best.empty() || name.size() < best.size()) best = name;
        }
      });
  for (const auto& [address, symbol] : symbols) names[address] = demangled(std::string(symbol));
}

void nameAddresses(Names& names) {
  for (auto& entry : names) entry.second = "[unknown]";
  dl_iterate_phdr(nameWithin, &names);
}

}  // namespace rankgauge
