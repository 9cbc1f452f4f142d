#include "sampling/code_names.h"

#include "base/mapped_file.h"
#include "base/text.h"
#include "sampling/symbols.h"
#include "stacks/frame_rules.h"

namespace rankgauge {
namespace {

// A file that has been built again since the job began would give wrong names.
std::vector<std::string> filesOf(const std::string& path, const std::string& buildId,
                                 const ElfFile& elf) {
  std::vector<std::string> files{path, path + ".debug"};
  if (buildId.size() > 2)
    files.push_back("/usr/lib/debug/.build-id/" + buildId.substr(0, 2) + "/" + buildId.substr(2) +
                    ".debug");
  const std::string folder = path.substr(0, path.rfind('/') + 1);
  for (const std::string& place : {folder, folder + ".debug/", "/usr/lib/debug" + folder}) {
    if (!elf.debugLink().empty() && place + elf.debugLink() != files[1])
      files.push_back(place + elf.debugLink());
  }
  const auto isAnother = [&](const std::string& file) {
    const MappedFile mapped(file.c_str());
    return mapped.bytes().empty() || ElfFile(mapped.bytes()).buildId() != buildId;
  };
  files.erase(std::remove_if(files.begin(), files.end(), isAnother), files.end());
  return files;
}

}  // namespace

void nameCode(const std::string& path, const std::string& idOrStamp, bool withFunctions,
              SourceFrames& frames) {
  const MappedFile mapped(path.c_str());
  const ElfFile elf(mapped.bytes());
  const std::string buildId = idOrStamp == mapped.stamp() ? elf.buildId() : idOrStamp;
  const bool findsStarts = withFunctions && elf.buildId() == buildId;
  std::map<uintptr_t, std::string> symbols;
  for (auto& [address, chain] : frames) {
    chain.assign(1, {});
    symbols[address];
  }
  for (const std::string& file : filesOf(path, buildId, elf)) {
    nameFromFile(file.c_str(), 0, symbols);
    findSourceLines(file, withFunctions, frames);
  }
  for (auto& [address, chain] : frames) {
    for (SourceFrame& frame : chain) frame.function = demangled(frame.function);
    // Debug information leaves out the scope of a function that is not exported.
    const std::string& symbol = symbols[address];
    std::string& own = chain[0].function;
    if (!symbol.empty() && (own.empty() || !startsWith(symbol, "MAIN__"))) own = symbol;
    if (!own.empty()) continue;
    const std::optional<FrameRules> rules = findsStarts ? frameRulesAt(elf, address) : std::nullopt;
    own = withOffset(fileNameOf(path), rules ? rules->functionStart : address);
  }
}

}  // namespace rankgauge
