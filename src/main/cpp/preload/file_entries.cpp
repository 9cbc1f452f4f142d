// The probe's entries for the C library's access to files. They stand in for it only in a process
// that calls MPI.
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/text.h"
#include "intercept/attach.h"
#include "preload/descriptors.h"
#include "preload/redirection.h"
#include "recorder/interface.h"

namespace rankgauge {
namespace {

enum class Form { kRead, kWrite, kSync, kOpen, kClose, kReplace, kCloseMany };

struct Entry {
  const char* name;
  Form form;
  // It takes or returns a FILE in place of a descriptor.
  bool hasStream = false;
};

constexpr Entry kEntries[] = {{"read", Form::kRead},
                              {"pread", Form::kRead},
                              {"pread64", Form::kRead},
                              {"readv", Form::kRead},
                              {"preadv", Form::kRead},
                              {"preadv64", Form::kRead},
                              {"preadv2", Form::kRead},
                              {"preadv64v2", Form::kRead},
                              {"__read_chk", Form::kRead},
                              {"__pread_chk", Form::kRead},
                              {"__pread64_chk", Form::kRead},
                              {"write", Form::kWrite},
                              {"pwrite", Form::kWrite},
                              {"pwrite64", Form::kWrite},
                              {"writev", Form::kWrite},
                              {"pwritev", Form::kWrite},
                              {"pwritev64", Form::kWrite},
                              {"pwritev2", Form::kWrite},
                              {"pwritev64v2", Form::kWrite},
                              {"fsync", Form::kSync},
                              {"fdatasync", Form::kSync},
                              {"open", Form::kOpen},
                              {"open64", Form::kOpen},
                              {"openat", Form::kOpen},
                              {"openat64", Form::kOpen},
                              {"creat", Form::kOpen},
                              {"creat64", Form::kOpen},
                              {"__open_2", Form::kOpen},
                              {"__open64_2", Form::kOpen},
                              {"__openat_2", Form::kOpen},
                              {"__openat64_2", Form::kOpen},
                              {"mkstemp", Form::kOpen},
                              {"mkstemp64", Form::kOpen},
                              {"mkostemp", Form::kOpen},
                              {"mkostemp64", Form::kOpen},
                              {"tmpfile", Form::kOpen, true},
                              {"tmpfile64", Form::kOpen, true},
                              {"fopen", Form::kOpen, true},
                              {"fopen64", Form::kOpen, true},
                              {"freopen", Form::kOpen, true},
                              {"freopen64", Form::kOpen, true},
                              {"close", Form::kClose},
                              {"dup2", Form::kReplace},
                              {"dup3", Form::kReplace},
                              {"close_range", Form::kCloseMany},
                              {"closefrom", Form::kCloseMany},
                              // Every function of stdio ends in these, by way of a table in glibc.
                              {"_IO_file_read", Form::kRead, true},
                              {"_IO_file_write", Form::kWrite, true},
                              {"_IO_file_close", Form::kClose, true}};

constexpr size_t kCount = std::size(kEntries);
constexpr size_t kInTables = 3;

Redirection functions[kCount];

int descriptorIn(Word word, bool isStream) {
  return !isStream   ? static_cast<int>(word)
         : word == 0 ? -1
                     : reinterpret_cast<const FILE*>(word)->_fileno;
}

template <size_t kIndex>
Word enter(Word a1, Word a2, Word a3, Word a4, Word a5) {
  constexpr Form kForm = kEntries[kIndex].form;
  constexpr bool kHasStream = kEntries[kIndex].hasStream;
  const auto call = [=] {
    return functions[kIndex].originalAs<Word(Word, Word, Word, Word, Word)>()(a1, a2, a3, a4, a5);
  };
  if constexpr (kForm == Form::kReplace || kForm == Form::kCloseMany) {
    const Word result = call();
    kForm == Form::kReplace ? descriptors::forget(static_cast<int>(a2)) : descriptors::forgetAll();
    return result;
  } else if constexpr (kForm == Form::kOpen) {
    // It closes the old file even if it fails.
    if constexpr (startsWith(kEntries[kIndex].name, "freopen"))
      descriptors::forget(descriptorIn(a3, true));
    const Ticks began = recorder::beginFileAccess();
    const Word result = call();
    const int descriptor = descriptorIn(result, kHasStream);
    descriptors::forget(descriptor);
    const int file =
        began == 0 || descriptor < 0 ? descriptors::kNoFile : descriptors::fileOf(descriptor);
    if (file != descriptors::kNoFile) recorder::endFileAccess(file, FileAccess::kOpen, 0, began);
    return result;
  } else {
    const int descriptor = descriptorIn(a1, kHasStream);
    const int file = kForm == Form::kClose || !recorder::measuring
                         ? descriptors::knownFileOf(descriptor)
                         : descriptors::fileOf(descriptor);
    if (kForm == Form::kClose) descriptors::forget(descriptor);
    const Ticks began = file == descriptors::kNoFile ? 0 : recorder::beginFileAccess();
    if (began == 0) return call();
    const Word result = call();
    constexpr FileAccess kAccess =
        kForm == Form::kClose ? FileAccess::kOther : static_cast<FileAccess>(kForm);
    recorder::endFileAccess(file, kAccess, std::max<int64_t>(static_cast<int64_t>(result), 0),
                            began);
    return result;
  }
}

template <size_t... kIndices>
void listFunctions(std::index_sequence<kIndices...> /*all*/) {
  ((functions[kIndices] = {kEntries[kIndices].name, RANKGAUGE_ENTRY(enter<kIndices>), 0}), ...);
}

void redirectStdio(const LoadedObject& library) {
  ObjectWriter writer(library);
  for (const char* name : {"_IO_file_jumps", "_IO_wfile_jumps"}) {
    const ElfW(Sym)* table = library.definitionOf(name);
    for (size_t at = 0; table != nullptr && at < table->st_size; at += sizeof(uintptr_t)) {
      const uintptr_t slot = library.base() + table->st_value + at;
      for (Redirection* function = functions + kCount - kInTables; function < functions + kCount;
           ++function) {
        function->original = library.functionNamed(function->name);
        if (function->original != 0 && wordAt(slot) == function->original)
          writer.write(slot, reinterpret_cast<uintptr_t>(function->entry));
      }
    }
  }
}

// Before glibc 2.34, libpthread has some of the functions too. One entry then serves both.
void redirectLibc(const LoadedObject& library) {
  const std::string_view name = fileNameOf(library.path());
  if (!startsWith(name, "libc.so") && !startsWith(name, "libpthread.so")) return;
  redirect(library, functions, kCount - kInTables);
  redirectStdio(library);
}

}  // namespace

void redirectFiles(const LoadedObject& object) {
  static bool isDone;
  if (!startsWith(fileNameOf(object.path()), "librankgauge_hooks_") || std::exchange(isDone, true))
    return;
  const char* setting = getenv("RANKGAUGE_FILES");
  if (setting != nullptr && strcasecmp(setting, "off") == 0) return;
  descriptors::belongToThisProcess();
  listFunctions(std::make_index_sequence<kCount>());
  forEachLoadedObject(redirectLibc);
}

}  // namespace rankgauge
