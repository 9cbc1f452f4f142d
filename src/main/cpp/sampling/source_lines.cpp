// libdw is loaded at run time and declared here, so that neither a build nor a job needs it.
#include "sampling/source_lines.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstddef>

#include "base/text.h"

namespace rankgauge {
namespace {

// Dwarf_Die, and Dwarf_Attribute, which is smaller.
struct Entry {
  void* words[4];
};

constexpr int kReadOnly = 0;
constexpr int kInlinedTag = 0x1D;
constexpr int kFunctionTag = 0x2E;
constexpr int kDeepestNesting = 200;

enum Attribute : unsigned {
  kName = 0x03,
  kFolder = 0x1B,
  kCallFile = 0x58,
  kCallLine = 0x59,
  kLinkageName = 0x6E
};

struct Libdw {
  template <class Function>
  Function* find(const char* name) {
    void* function = library == nullptr ? nullptr : dlsym(library, name);
    isComplete = isComplete && function != nullptr;
    return reinterpret_cast<Function*>(function);
  }

  using NextUnit = int(void*, uint64_t, uint64_t*, size_t*, void*, void*, void*);
  using NextRange = ptrdiff_t(Entry*, ptrdiff_t, uint64_t*, uint64_t*, uint64_t*);
  using EntryAt = Entry*(void*, uint64_t, Entry*);
  using FindAttribute = Entry*(Entry*, unsigned, Entry*);
  using FileOfLine = const char*(void*, void*, void*);
  using FileAt = const char*(void*, size_t, void*, void*);
  using Move = int(Entry*, Entry*);

  void* library = dlopen("libdw.so.1", RTLD_LAZY | RTLD_LOCAL);
  bool isComplete = true;
  void* (*begin)(int, int) = find<void*(int, int)>("dwarf_begin");
  int (*end)(void*) = find<int(void*)>("dwarf_end");
  NextUnit* nextUnit = find<NextUnit>("dwarf_nextcu");
  EntryAt* entryAt = find<EntryAt>("dwarf_offdie");
  NextRange* nextRange = find<NextRange>("dwarf_ranges");
  Move* firstChild = find<Move>("dwarf_child");
  Move* nextSibling = find<Move>("dwarf_siblingof");
  int (*tagOf)(Entry*) = find<int(Entry*)>("dwarf_tag");
  FindAttribute* attribute = find<FindAttribute>("dwarf_attr_integrate");
  const char* (*asText)(Entry*) = find<const char*(Entry*)>("dwarf_formstring");
  int (*asNumber)(Entry*, uint64_t*) = find<int(Entry*, uint64_t*)>("dwarf_formudata");
  int (*filesOf)(Entry*, void**, size_t*) = find<int(Entry*, void**, size_t*)>("dwarf_getsrcfiles");
  FileAt* fileAt = find<FileAt>("dwarf_filesrc");
  void* (*lineAt)(Entry*, uint64_t) = find<void*(Entry*, uint64_t)>("dwarf_getsrc_die");
  int (*numberOf)(void*, int*) = find<int(void*, int*)>("dwarf_lineno");
  FileOfLine* fileOf = find<FileOfLine>("dwarf_linesrc");
};

// One compiled source file.
class Unit {
 public:
  Unit(const Libdw& dw, Entry entry, SourceFrames& frames)
      : dw_(dw), entry_(entry), frames_(frames) {}

  void describe(bool withFunctions) {
    bool coversAny = false;
    forEachAddress(entry_, [&](uintptr_t /*address*/, std::vector<SourceFrame>& chain) {
      chain.assign(1, {});
      coversAny = true;
    });
    if (coversAny && withFunctions) addFunctionsWithin(entry_, 0);
    forEachAddress(entry_, [&](uintptr_t address, std::vector<SourceFrame>& chain) {
      void* line = dw_.lineAt(&entry_, address);
      if (line != nullptr && dw_.numberOf(line, &chain.back().line) == 0)
        chain.back().file = pathOf(dw_.fileOf(line, nullptr, nullptr));
    });
  }

 private:
  template <class Visit>
  void forEachAddress(Entry& entry, Visit visit) {
    uint64_t base = 0;
    uint64_t start = 0;
    uint64_t end = 0;
    for (ptrdiff_t next = 0; (next = dw_.nextRange(&entry, next, &base, &start, &end)) > 0;) {
      // The linker leaves the functions that it has discarded at address 0.
      for (auto at = frames_.lower_bound(start);
           start != 0 && at != frames_.end() && at->first < end; ++at)
        visit(at->first, at->second);
    }
  }

  std::string textOf(Entry& entry, Attribute name) const {
    Entry attribute{};
    const char* text = dw_.asText(dw_.attribute(&entry, name, &attribute));
    return text == nullptr ? "" : text;
  }

  uint64_t numberOf(Entry& entry, Attribute name) const {
    Entry attribute{};
    uint64_t number = 0;
    dw_.asNumber(dw_.attribute(&entry, name, &attribute), &number);
    return number;
  }

  std::string pathOf(const char* file) {
    return file == nullptr ? "" : file[0] == '/' ? file : textOf(entry_, kFolder) + "/" + file;
  }

  // NOLINTNEXTLINE(misc-no-recursion): kDeepestNesting bounds it.
  void addFunctionsWithin(Entry parent, int depth) {
    Entry entry{};
    for (int status = depth < kDeepestNesting ? dw_.firstChild(&parent, &entry) : 1; status == 0;
         status = dw_.nextSibling(&entry, &entry)) {
      const int tag = dw_.tagOf(&entry);
      if (tag == kFunctionTag || tag == kInlinedTag) {
        forEachAddress(entry, [&](uintptr_t /*address*/, std::vector<SourceFrame>& chain) {
          addFunction(entry, tag == kInlinedTag, chain);
        });
      }
      addFunctionsWithin(entry, depth + 1);
    }
  }

  void addFunction(Entry& entry, bool isInlined, std::vector<SourceFrame>& chain) {
    void* files = nullptr;
    if (!isInlined) chain.clear();
    if (!chain.empty() && dw_.filesOf(&entry_, &files, nullptr) == 0) {
      chain.back().file = pathOf(dw_.fileAt(files, numberOf(entry, kCallFile), nullptr, nullptr));
      chain.back().line = static_cast<int>(numberOf(entry, kCallLine));
    }
    // Only the debug information has the name of a Fortran program.
    const std::string linked = textOf(entry, kLinkageName);
    chain.push_back({linked.empty() || linked == "MAIN__" ? textOf(entry, kName) : linked, "", 0});
  }

  const Libdw& dw_;
  Entry entry_;
  SourceFrames& frames_;
};

}  // namespace

void findSourceLines(const std::string& path, bool withFunctions, SourceFrames& frames) {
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
      if (dw.entryAt(dwarf, at + header, &unit) != nullptr)
        Unit(dw, unit, frames).describe(withFunctions);
    }
    dw.end(dwarf);
  }
  close(file);
}

}  // namespace rankgauge
