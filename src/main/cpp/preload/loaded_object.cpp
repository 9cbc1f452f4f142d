#include "preload/loaded_object.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>

namespace rankgauge {
namespace {

uintptr_t pageOf(uintptr_t address) { return address - address % getpagesize(); }

}  // namespace

LoadedObject::LoadedObject(const dl_phdr_info& info)
    : path_(info.dlpi_name),
      base_(info.dlpi_addr),
      segments_(info.dlpi_phdr),
      segmentCount_(info.dlpi_phnum) {
  for (size_t i = 0; i < segmentCount_; ++i) {
    if (segments_[i].p_type == PT_DYNAMIC) {
      readDynamicSection(reinterpret_cast<const ElfW(Dyn)*>(base_ + segments_[i].p_vaddr));
    }
  }
}

void LoadedObject::readDynamicSection(const ElfW(Dyn) * entry) {
  for (; entry->d_tag != DT_NULL; ++entry) {
    const auto pointTo = [&](auto*& field) {
      // glibc has added the base to these, unless the section is read-only, as the vDSO's is.
      const uintptr_t address = entry->d_un.d_ptr;
      field = reinterpret_cast<decltype(+field)>(contains(address) ? address : base_ + address);
    };
    if (entry->d_tag == DT_SYMTAB) pointTo(symbols_);
    if (entry->d_tag == DT_STRTAB) pointTo(strings_);
    if (entry->d_tag == DT_GNU_HASH) pointTo(gnuHash_);
    if (entry->d_tag == DT_HASH) pointTo(sysvHash_);
    if (entry->d_tag == DT_RELA) pointTo(relocations_[0].first);
    if (entry->d_tag == DT_RELASZ) relocations_[0].bytes = entry->d_un.d_val;
    if (entry->d_tag == DT_JMPREL) pointTo(relocations_[1].first);
    if (entry->d_tag == DT_PLTRELSZ) relocations_[1].bytes = entry->d_un.d_val;
  }
}

bool LoadedObject::holdsAddress(const ElfW(Rela) & entry) {
#ifdef __aarch64__
  constexpr uint64_t kTypes[] = {R_AARCH64_JUMP_SLOT, R_AARCH64_GLOB_DAT, R_AARCH64_ABS64};
#else
  constexpr uint64_t kTypes[] = {R_X86_64_JUMP_SLOT, R_X86_64_GLOB_DAT, R_X86_64_64};
#endif
  return entry.r_addend == 0 &&
         std::count(std::begin(kTypes), std::end(kTypes), ELF64_R_TYPE(entry.r_info)) > 0;
}

const ElfW(Phdr) * LoadedObject::segmentOf(uintptr_t address) const {
  for (const ElfW(Phdr)* segment = segments_; segment < segments_ + segmentCount_; ++segment) {
    if (segment->p_type == PT_LOAD && address - base_ - segment->p_vaddr < segment->p_memsz) {
      return segment;
    }
  }
  return nullptr;
}

int LoadedObject::protectionOf(uintptr_t address) const {
  for (const ElfW(Phdr)* segment = segments_; segment < segments_ + segmentCount_; ++segment) {
    // The loader rounds both ends of this range down to a page.
    const uintptr_t start = base_ + segment->p_vaddr;
    if (segment->p_type == PT_GNU_RELRO && address >= pageOf(start) &&
        address < pageOf(start + segment->p_memsz)) {
      return PROT_READ;
    }
  }
  const ElfW(Word) flags = segmentOf(address)->p_flags;
  return PROT_READ | ((flags & PF_W) != 0 ? PROT_WRITE : 0) | ((flags & PF_X) != 0 ? PROT_EXEC : 0);
}

bool LoadedObject::isDefinition(uint32_t index, const char* name) const {
  return symbols_[index].st_shndx != SHN_UNDEF &&
         strcmp(strings_ + symbols_[index].st_name, name) == 0;
}

const ElfW(Sym) * LoadedObject::definitionOf(const char* name) const {
  if (gnuHash_ == nullptr) {
    const uint32_t count = sysvHash_ == nullptr ? 0 : sysvHash_[1];
    for (uint32_t index = 0; index < count; ++index) {
      if (isDefinition(index, name)) return &symbols_[index];
    }
    return nullptr;
  }
  // Four header words, a Bloom filter, the buckets, and each symbol's hash with an end-of-chain
  // bit.
  const uint32_t bucketCount = gnuHash_[0];
  const uint32_t firstHashed = gnuHash_[1];
  const uint32_t* buckets = gnuHash_ + 4 + size_t{gnuHash_[2]} * 2;
  const uint32_t* hashes = buckets + bucketCount;
  uint32_t hash = 5381;
  for (const char* letter = name; *letter != 0; ++letter) {
    hash = hash * 33 + static_cast<unsigned char>(*letter);
  }
  uint32_t index = bucketCount == 0 ? 0 : buckets[hash % bucketCount];
  for (bool more = index != 0; more; more = (hashes[index++ - firstHashed] & 1U) == 0) {
    if ((hashes[index - firstHashed] | 1U) == (hash | 1U) && isDefinition(index, name)) {
      return &symbols_[index];
    }
  }
  return nullptr;
}

uintptr_t LoadedObject::functionNamed(const char* name) const {
  const ElfW(Sym)* symbol = definitionOf(name);
  const bool isFunction = symbol != nullptr && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC;
  return isFunction ? base_ + symbol->st_value : 0;
}

bool ObjectWriter::write(uintptr_t address, uintptr_t word) {
  if (wordAt(address) == word) return true;
  if (address % sizeof word != 0 || !unprotect(address)) return false;
  __atomic_store_n(reinterpret_cast<uintptr_t*>(address), word, __ATOMIC_RELEASE);
  return true;
}

bool ObjectWriter::unprotect(uintptr_t address) {
  const Page page{pageOf(address), object_.protectionOf(address)};
  const auto isSame = [&page](const Page& other) { return other.start == page.start; };
  if ((page.protection & PROT_WRITE) != 0 || std::any_of(pages_, pages_ + pageCount_, isSame)) {
    return true;
  }
  if (pageCount_ == std::size(pages_)) protect();
  void* start = reinterpret_cast<void*>(page.start);
  if (mprotect(start, getpagesize(), page.protection | PROT_WRITE) != 0) return false;
  pages_[pageCount_++] = page;
  return true;
}

void ObjectWriter::protect() {
  while (pageCount_ > 0) {
    const Page& page = pages_[--pageCount_];
    mprotect(reinterpret_cast<void*>(page.start), getpagesize(), page.protection);
  }
}

}  // namespace rankgauge
