#include "sampling/native_sites.h"

#include <link.h>
#include <unistd.h>

#include <climits>
#include <cstring>

#include "base/mapped_file.h"
#include "base/packing.h"
#include "base/text.h"
#include "sampling/source_lines.h"
#include "sampling/symbols.h"

namespace rankgauge {
namespace {

struct Search {
  uintptr_t address;
  char path[PATH_MAX];
  uintptr_t offset;
  std::string_view buildId;
};

std::string_view buildIdIn(std::string_view notes) {
  const auto padded = [](size_t size) { return (size + 3) / 4 * 4; };
  while (!notes.empty()) {
    const auto note = take<ElfW(Nhdr)>(notes);
    const std::string_view owner = takeBytes(notes, padded(note.n_namesz));
    const std::string_view content = takeBytes(notes, padded(note.n_descsz));
    if (note.n_type == NT_GNU_BUILD_ID && startsWith(owner, "GNU"))
      return content.substr(0, note.n_descsz);
  }
  return {};
}

int findModule(dl_phdr_info* module, size_t /*size*/, void* wanted) {
  Search& search = *static_cast<Search*>(wanted);
  bool holds = false;
  std::string_view buildId;
  for (int i = 0; i < module->dlpi_phnum; ++i) {
    const ElfW(Phdr)& segment = module->dlpi_phdr[i];
    const uintptr_t start = module->dlpi_addr + segment.p_vaddr;
    holds = holds || (segment.p_type == PT_LOAD && search.address - start < segment.p_memsz);
    if (segment.p_type == PT_NOTE && buildId.empty())
      buildId = buildIdIn({reinterpret_cast<const char*>(start), segment.p_memsz});
  }
  if (!holds) return 0;
  const char* name = module->dlpi_name[0] == '\0' ? "/proc/self/exe" : module->dlpi_name;
  if (realpath(name, search.path) == nullptr) snprintf(search.path, PATH_MAX, "/%s", name);
  search.offset = search.address - module->dlpi_addr;
  search.buildId = buildId;
  return 1;
}

std::string asHex(std::string_view bytes) {
  std::string hex;
  for (const char byte : bytes) {
    for (const unsigned shift : {4U, 0U})
      hex += "0123456789abcdef"[static_cast<unsigned char>(byte) >> shift & 15U];
  }
  return hex;
}

std::string fromHex(const std::string& hex) {
  std::string bytes;
  for (size_t i = 0; i + 1 < hex.size(); i += 2)
    bytes += static_cast<char>(strtol(hex.substr(i, 2).c_str(), nullptr, 16));
  return bytes;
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

// A file that has been built again since the job began would give wrong lines.
void nameOffsets(const std::string& path, const std::string& buildId,
                 std::map<uintptr_t, std::string>& names) {
  std::vector<std::string> files;
  if (contains(MappedFile(path.c_str()).bytes(), fromHex(buildId))) files.push_back(path);
  if (buildId.size() > 2) {
    const std::string name = buildId.substr(0, 2) + "/" + buildId.substr(2) + ".debug";
    for (const std::string& file : {"/usr/lib/debug/.build-id/" + name, path + ".debug"}) {
      if (contains(MappedFile(file.c_str()).bytes(), fromHex(buildId))) files.push_back(file);
    }
  }
  std::map<uintptr_t, std::string> functions = names;
  for (const std::string& file : files) nameFromFile(file.c_str(), 0, functions);
  for (const auto& [offset, function] : functions) {
    if (function != names[offset]) names[offset] = withoutParameters(function);
  }
  for (const std::string& file : files) findSourceLines(file, names);
}

}  // namespace

std::string nativeSiteOf(const void* address) {
  // Less 1, since the next instruction may belong to the next line.
  Search search{reinterpret_cast<uintptr_t>(address) - 1, {}, 0, {}};
  if (dl_iterate_phdr(findModule, &search) == 0) return "";
  char offset[24];
  snprintf(offset, sizeof offset, "+0x%zx@", search.offset);
  return search.path + (offset + asHex(search.buildId));
}

void nameSites(std::map<std::string, std::string>& names) {
  using Module = std::pair<std::string, std::string>;
  std::map<Module, std::map<uintptr_t, std::string>> modules;
  std::map<std::string, const std::string*> places;
  for (auto& [site, name] : names) {
    const size_t plus = site.rfind("+0x");
    const size_t at = site.rfind('@');
    name = site;
    if (!startsWith(site, "/") || at == std::string::npos || plus > at) continue;
    std::string& place = modules[{site.substr(0, plus), site.substr(at + 1)}]
                                [strtoull(&site[plus + 1], nullptr, 16)];
    place = fileNameOf(site.substr(0, at));
    places[site] = &place;
  }
  for (auto& [module, offsets] : modules) nameOffsets(module.first, module.second, offsets);
  for (const auto& [site, place] : places) names[site] = *place;
}

}  // namespace rankgauge
