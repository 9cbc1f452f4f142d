#include "sampling/native_sites.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>
#include <unwind.h>

#include <climits>
#include <cstring>

#include "base/elf_file.h"
#include "base/text.h"
#include "sampling/code_names.h"
#include "sampling/symbols.h"

namespace rankgauge {
namespace {

struct Search {
  uintptr_t address;
  char path[PATH_MAX];
  uintptr_t offset;
  std::vector<std::string_view> notes;
};

int findModule(dl_phdr_info* module, size_t /*size*/, void* wanted) {
  Search& search = *static_cast<Search*>(wanted);
  bool holds = false;
  search.notes.clear();
  for (int i = 0; i < module->dlpi_phnum; ++i) {
    const ElfW(Phdr)& segment = module->dlpi_phdr[i];
    const uintptr_t start = module->dlpi_addr + segment.p_vaddr;
    holds = holds || (segment.p_type == PT_LOAD && search.address - start < segment.p_memsz);
    if (segment.p_type == PT_NOTE && search.notes.size() < search.notes.capacity())
      search.notes.emplace_back(reinterpret_cast<const char*>(start), segment.p_memsz);
  }
  if (!holds) return 0;
  const char* name = module->dlpi_name[0] == '\0' ? "/proc/self/exe" : module->dlpi_name;
  if (realpath(name, search.path) == nullptr) snprintf(search.path, PATH_MAX, "/%s", name);
  search.offset = search.address - module->dlpi_addr;
  return 1;
}

// Finds the bracket that opens the last one, so that a lambda or an operator keeps its own.
std::string withoutParameters(const std::string& function) {
  const size_t end = function.rfind(')');
  int depth = 0;
  for (size_t at = end; end != std::string::npos && at > 0; --at) {
    depth += function[at] == ')' ? 1 : function[at] == '(' ? -1 : 0;
    if (depth == 0) return function.substr(0, at);
  }
  return function;
}

std::string siteAt(const SourceFrame& frame) {
  return frame.line > 0 ? std::string(fileNameOf(frame.file)) + ":" + std::to_string(frame.line)
                        : withoutParameters(frame.function);
}

}  // namespace

std::string nativeSiteOf(const void* address) {
  // Less 1, since the next instruction may belong to the next line.
  Search search{reinterpret_cast<uintptr_t>(address) - 1, {}, 0, {}};
  // Nothing may throw under the loader's lock.
  search.notes.reserve(8);
  if (dl_iterate_phdr(findModule, &search) == 0) return "";
  std::string buildId;
  for (const std::string_view notes : search.notes) buildId += buildIdIn(notes);
  return nativeSite(search.path, search.offset, buildId);
}

std::string nativeSite(const std::string& path, uint64_t offset, const std::string& buildId) {
  return withOffset(path, offset) + "@" + buildId;
}

bool isInMpi4py(const std::string& site) { return contains(site, "/mpi4py/MPI."); }

const void* callerOutsideMpi() {
  const void* caller = nullptr;
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* found) {
        const auto* address = reinterpret_cast<const void*>(_Unwind_GetIP(frame));
        Dl_info module{};
        if (dladdr(address, &module) == 0) return _URC_END_OF_STACK;
        const std::string_view name = fileNameOf(module.dli_fname);
        if (startsWith(name, "libmpi") || startsWith(name, "librankgauge_")) return _URC_NO_REASON;
        *static_cast<const void**>(found) = address;
        return _URC_END_OF_STACK;
      },
      static_cast<void*>(&caller));
  return caller;
}

void nameSites(std::map<std::string, std::string>& names, bool withFunctions) {
  using Module = std::pair<std::string, std::string>;
  std::map<Module, SourceFrames> modules;
  std::map<std::string, const std::vector<SourceFrame>*> places;
  for (auto& [site, name] : names) {
    const size_t plus = site.rfind("+0x");
    const size_t at = site.rfind('@');
    name = site;
    if (!startsWith(site, "/") || at == std::string::npos || plus > at) continue;
    places[site] = &modules[{site.substr(0, plus), site.substr(at + 1)}]
                           [strtoull(&site[plus + 1], nullptr, 16)];
  }
  for (auto& [module, offsets] : modules)
    nameCode(module.first, module.second, withFunctions, offsets);
  for (const auto& [site, place] : places) {
    const SourceFrame& frame = place->back();
    names[site] = withFunctions && frame.line > 0
                      ? withoutParameters(frame.function) + " (" + siteAt(frame) + ")"
                      : siteAt(frame);
  }
}

}  // namespace rankgauge
