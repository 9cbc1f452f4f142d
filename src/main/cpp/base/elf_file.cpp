#include "base/elf_file.h"

#include <unistd.h>

#include "base/packing.h"
#include "base/text.h"

namespace rankgauge {

std::string buildIdIn(std::string_view notes) {
  const auto padded = [](size_t size) { return (size + 3) / 4 * 4; };
  std::string hex;
  while (!notes.empty() && hex.empty()) {
    const auto note = take<ElfW(Nhdr)>(notes);
    const std::string_view owner = takeBytes(notes, padded(note.n_namesz));
    const std::string_view content = takeBytes(notes, padded(note.n_descsz));
    if (note.n_type != NT_GNU_BUILD_ID || !startsWith(owner, "GNU")) continue;
    for (const char byte : content.substr(0, note.n_descsz)) {
      for (const unsigned shift : {4U, 0U})
        hex += "0123456789abcdef"[static_cast<unsigned char>(byte) >> shift & 15U];
    }
  }
  return hex;
}

std::string_view ElfFile::range(uint64_t offset, uint64_t size) const {
  return offset > bytes_.size() ? std::string_view() : bytes_.substr(offset, size);
}

std::string_view ElfFile::textAt(const ElfW(Shdr) & strings, uint64_t offset) const {
  const std::string_view rest = range(strings.sh_offset + offset, strings.sh_size);
  return rest.substr(0, rest.find('\0'));
}

ElfW(Phdr) ElfFile::segment(uint64_t index) const {
  return itemAt<ElfW(Phdr)>(header_.e_phoff + index * sizeof(ElfW(Phdr)));
}

ElfW(Shdr) ElfFile::section(uint64_t index) const {
  return itemAt<ElfW(Shdr)>(header_.e_shoff + index * sizeof(ElfW(Shdr)));
}

// By sections, since a separate debug file keeps the segments of the original.
std::string ElfFile::buildId() const {
  std::string id;
  for (uint64_t index = 0; index < header_.e_shnum && id.empty(); ++index) {
    const ElfW(Shdr) notes = section(index);
    if (notes.sh_type == SHT_NOTE) id = buildIdIn(range(notes.sh_offset, notes.sh_size));
  }
  return id;
}

std::string ElfFile::debugLink() const {
  for (uint64_t index = 0; index < header_.e_shnum; ++index) {
    if (textAt(section(header_.e_shstrndx), section(index).sh_name) == ".gnu_debuglink")
      return std::string(textAt(section(index), 0));
  }
  return "";
}

// The C library can be run too, so a program is also known by having no soname.
bool ElfFile::isProgram() const {
  std::string_view entries = bytesAt(addressOfSegment(PT_DYNAMIC));
  for (auto entry = take<ElfW(Dyn)>(entries); entry.d_tag != DT_NULL;
       entry = take<ElfW(Dyn)>(entries)) {
    if (entry.d_tag == DT_SONAME) return false;
  }
  return addressOfSegment(PT_INTERP) != 0;
}

uint64_t ElfFile::addressOfSegment(uint32_t type) const {
  for (uint64_t index = 0; index < header_.e_phnum; ++index) {
    if (segment(index).p_type == type) return segment(index).p_vaddr;
  }
  return 0;
}

uint64_t ElfFile::addressOfCodeAt(uint64_t offsetOfMapping) const {
  for (uint64_t index = 0; index < header_.e_phnum; ++index) {
    const ElfW(Phdr) code = segment(index);
    if (code.p_type == PT_LOAD && (code.p_flags & PF_X) != 0 &&
        code.p_offset < offsetOfMapping + getpagesize() &&
        offsetOfMapping < code.p_offset + code.p_filesz) {
      return code.p_vaddr - code.p_offset + offsetOfMapping;
    }
  }
  return 0;
}

std::string_view ElfFile::bytesAt(uint64_t address) const {
  for (uint64_t index = 0; index < header_.e_phnum; ++index) {
    const ElfW(Phdr) loaded = segment(index);
    const uint64_t within = address - loaded.p_vaddr;
    if (loaded.p_type == PT_LOAD && within < loaded.p_filesz)
      return range(loaded.p_offset + within, loaded.p_filesz - within);
  }
  return {};
}

void ElfFile::forEachFunction(
    const std::function<void(uint64_t, uint64_t, std::string_view)>& visit) const {
  for (uint64_t index = 0; index < header_.e_shnum; ++index) {
    const ElfW(Shdr) table = section(index);
    if (table.sh_type != SHT_SYMTAB && table.sh_type != SHT_DYNSYM) continue;
    const ElfW(Shdr) strings = section(table.sh_link);
    for (std::string_view rest = range(table.sh_offset, table.sh_size); !rest.empty();) {
      const auto symbol = take<ElfW(Sym)>(rest);
      if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0)
        visit(symbol.st_value, symbol.st_size, textAt(strings, symbol.st_name));
    }
  }
}

}  // namespace rankgauge
