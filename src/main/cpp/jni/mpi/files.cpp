#include <list>
#include <mutex>

#include "jni/mpi/convert.h"
#include "jni/mpi/finalization.h"
#include "jni/mpi/texts.h"

namespace rankgauge::binding {
namespace {

// Never destroyed: MPI may be finalized while the process exits.
auto& openFiles = *new std::list<int64_t>();
std::mutex openFilesLock;

MPI_File fileOf(int64_t handle) { return fromLong<MPI_File>(handle); }

int accessModeOf(int mode) {
  const auto flag = [mode](int own, int theirs) { return (mode & own) != 0 ? theirs : 0; };
  const int access = (mode & WRITES) == 0  ? MPI_MODE_RDONLY
                     : (mode & READS) == 0 ? MPI_MODE_WRONLY
                                           : MPI_MODE_RDWR;
  return access | flag(CREATES, MPI_MODE_CREATE) |
         flag(CREATES_NEW, MPI_MODE_CREATE | MPI_MODE_EXCL) | flag(APPENDS, MPI_MODE_APPEND) |
         flag(DELETES, MPI_MODE_DELETE_ON_CLOSE);
}

int control(int how, MPI_Offset value, MPI_File file, MPI_Offset& result) {
  int isAtomic = 0;
  switch (how) {
    case GET_SIZE:
      return RANKGAUGE_CALL(File_get_size, file, &result);
    case SET_SIZE:
      return RANKGAUGE_CALL(File_set_size, file, value);
    case PREALLOCATE:
      return RANKGAUGE_CALL(File_preallocate, file, value);
    case SYNC_FILE:
      return RANKGAUGE_CALL(File_sync, file);
    case SET_ATOMIC:
      return RANKGAUGE_CALL(File_set_atomicity, file, static_cast<int>(value));
    case GET_POSITION:
      return RANKGAUGE_CALL(File_get_position, file, &result);
    case SEEK:
      return RANKGAUGE_CALL(File_seek, file, value, MPI_SEEK_SET);
    case GET_SHARED_POSITION:
      return RANKGAUGE_CALL(File_get_position_shared, file, &result);
    case SEEK_SHARED:
      return RANKGAUGE_CALL(File_seek_shared, file, value, MPI_SEEK_SET);
    case GET_BYTE_OFFSET:
      return RANKGAUGE_CALL(File_get_byte_offset, file, value, &result);
    default:
      const int code = RANKGAUGE_CALL(File_get_atomicity, file, &isAtomic);
      result = isAtomic;
      return code;
  }
}

}  // namespace

void closeAllFiles() {
  while (!openFiles.empty()) closeFile(openFiles.front());
}

int openFile(int64_t comm, int mode, const signed char* texts, int64_t out) noexcept {
  Texts lists(texts);
  const char* path = lists.list()[0];
  const Hints hints(lists.list());
  const int code = RANKGAUGE_CALL(File_open, commOf(comm), path, accessModeOf(mode), hints.get(),
                                  HandleOut<MPI_File>(out));
  if (code != MPI_SUCCESS) return code;
  const std::lock_guard guard(openFilesLock);
  openFiles.push_back(words(out)[0]);
  return PMPI_File_set_errhandler(fileOf(words(out)[0]), MPI_ERRORS_RETURN);
}

int closeFile(int64_t file) noexcept {
  {
    const std::lock_guard guard(openFilesLock);
    openFiles.remove(file);
  }
  MPI_File handle = fileOf(file);
  return RANKGAUGE_CALL(File_close, &handle);
}

int controlFile(int how, int64_t value, int64_t file, int64_t out) noexcept {
  MPI_Offset result = 0;
  const int code = control(how, value, fileOf(file), result);
  words(out)[0] = result;
  return code;
}

int setView(int64_t start, int64_t element, int64_t pattern, int64_t file) noexcept {
  return RANKGAUGE_CALL(File_set_view, fileOf(file), start, typeOf(element), typeOf(pattern),
                        "native", MPI_INFO_NULL);
}

int64_t accessFile(bool writes, int where, bool all, int64_t offset, int64_t data, int64_t count,
                   int64_t type, int64_t file, int64_t request) noexcept {
  const Elements elements(count, type);
  MPI_Status status{};
#define RANKGAUGE_DATA pointer(data), elements.count(), elements.type()
#define RANKGAUGE_ONE_WAY(name, ...)                                \
  (request == 0 ? RANKGAUGE_CALL(File_##name, __VA_ARGS__, &status) \
                : RANKGAUGE_CALL(File_i##name, __VA_ARGS__, HandleOut<MPI_Request>(request)))
#define RANKGAUGE_ACCESS(ending, ...)                                   \
  (writes ? RANKGAUGE_ONE_WAY(write##ending, fileOf(file), __VA_ARGS__) \
          : RANKGAUGE_ONE_WAY(read##ending, fileOf(file), __VA_ARGS__))
  int code = MPI_SUCCESS;
  if (where == OWN_POINTER) {
    code = all ? RANKGAUGE_ACCESS(_all, RANKGAUGE_DATA) : RANKGAUGE_ACCESS(, RANKGAUGE_DATA);
  } else if (where == AT_OFFSET) {
    code = all ? RANKGAUGE_ACCESS(_at_all, offset, RANKGAUGE_DATA)
               : RANKGAUGE_ACCESS(_at, offset, RANKGAUGE_DATA);
  } else if (!all) {
    code = RANKGAUGE_ACCESS(_shared, RANKGAUGE_DATA);
  } else {
    code = writes ? RANKGAUGE_CALL(File_write_ordered, fileOf(file), RANKGAUGE_DATA, &status)
                  : RANKGAUGE_CALL(File_read_ordered, fileOf(file), RANKGAUGE_DATA, &status);
  }
  return outcome(code, status, 0);
}

}  // namespace rankgauge::binding
