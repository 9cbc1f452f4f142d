// libdw is loaded at run time and declared here, so that neither a build nor a job needs it.
#include "sampling/source_lines.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/text.h"

namespace rankgauge {
namespace {

// Dwarf_Die.
struct Entry {
  void* words[4];
};

constexpr int kReadOnly = 0;

struct Libdw {
  template <class Function>
  Function* find(const char* name) {
    void* function = library == nullptr ? nullptr : dlsym(library, name);
    isComplete = isComplete && function != nullptr;
    return reinterpret_cast<Function*>(function);
  }

  using NextUnit = int(void*, uint64_t, uint64_t*, size_t*, void*, void*, void*);

  void* library = dlopen("libdw.so.1", RTLD_LAZY | RTLD_LOCAL);
  bool isComplete = true;
  void* (*begin)(int, int) = find<void*(int, int)>("dwarf_begin");
  int (*end)(void*) = find<int(void*)>("dwarf_end");
  NextUnit* nextUnit = find<NextUnit>("dwarf_nextcu");
  Entry* (*entryAt)(void*, uint64_t,
                    Entry*) = find<Entry*(void*, uint64_t, Entry*)>("dwarf_offdie");
  int (*covers)(Entry*, uint64_t) = find<int(Entry*, uint64_t)>("dwarf_haspc");
  void* (*lineAt)(Entry*, uint64_t) = find<void*(Entry*, uint64_t)>("dwarf_getsrc_die");
  int (*numberOf)(void*, int*) = find<int(void*, int*)>("dwarf_lineno");
  const char* (*fileOf)(void*, void*,
                        void*) = find<const char*(void*, void*, void*)>("dwarf_linesrc");
};

void nameWithin(const Libdw& dw, Entry& unit, std::map<uintptr_t, std::string>& names) {
  for (auto& [address, name] : names) {
    void* line = dw.covers(&unit, address) == 1 ? dw.lineAt(&unit, address) : nullptr;
    const char* file = line == nullptr ? nullptr : dw.fileOf(line, nullptr, nullptr);
    int number = 0;
    if (file != nullptr && dw.numberOf(line, &number) == 0 && number > 0)
      name = std::string(fileNameOf(file)) + ":" + std::to_string(number);
  }
}

}  // namespace

void findSourceLines(const std::string& path, std::map<uintptr_t, std::string>& names) {
  static const Libdw dw;
  const int file = dw.isComplete ? open(path.c_str(), O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0) return;
  if (void* dwarf = dw.begin(file, kReadOnly)) {
    // Each unit is asked, since clang writes no index of addresses.
    uint64_t next = 0;
    size_t header = 0;
    for (uint64_t at = 0; dw.nextUnit(dwarf, at, &next, &header, nullptr, nullptr, nullptr) == 0;
         at = next) {
      Entry unit{};
      if (dw.entryAt(dwarf, at + header, &unit) != nullptr) nameWithin(dw, unit, names);
    }
    dw.end(dwarf);
  }
  close(file);
}

}  // namespace rankgauge
