#include "jni/mpi/convert.h"
#include "jni/mpi/texts.h"

namespace rankgauge::binding {

int longestHint(bool ofKey) noexcept { return (ofKey ? MPI_MAX_INFO_KEY : MPI_MAX_INFO_VAL) - 1; }

int setName(int kind, int64_t handle, const signed char* texts) noexcept {
  const char* name = Texts(texts).list()[0];
  return kind == OF_COMM ? RANKGAUGE_CALL(Comm_set_name, commOf(handle), name)
                         : RANKGAUGE_CALL(Win_set_name, windowOf(handle), name);
}

int nameOf(int kind, int64_t handle, int64_t* text) noexcept {
  char name[MPI_MAX_OBJECT_NAME + 1] = {};
  int length = 0;
  const int code = kind == OF_COMM ? PMPI_Comm_get_name(commOf(handle), name, &length)
                                   : PMPI_Win_get_name(windowOf(handle), name, &length);
  return code == MPI_SUCCESS ? returnTextOrError(name, text) : code;
}

int setHints(int kind, int64_t handle, const signed char* texts) noexcept {
  const Hints hints(Texts(texts).list());
  if (kind == OF_COMM) return RANKGAUGE_CALL(Comm_set_info, commOf(handle), hints.get());
  return kind == OF_WINDOW ? RANKGAUGE_CALL(Win_set_info, windowOf(handle), hints.get())
                           : RANKGAUGE_CALL(File_set_info, fromLong<MPI_File>(handle), hints.get());
}

int hintsOf(int kind, int64_t handle, int64_t* text) noexcept {
  MPI_Info info = MPI_INFO_NULL;
  const int code = kind == OF_COMM     ? PMPI_Comm_get_info(commOf(handle), &info)
                   : kind == OF_WINDOW ? PMPI_Win_get_info(windowOf(handle), &info)
                                       : PMPI_File_get_info(fromLong<MPI_File>(handle), &info);
  if (code != MPI_SUCCESS) return code;
  int count = 0;
  PMPI_Info_get_nkeys(info, &count);
  std::string all;
  for (int i = 0; i < count; ++i) {
    char key[MPI_MAX_INFO_KEY + 1] = {};
    char value[MPI_MAX_INFO_VAL + 1] = {};
    int found = 0;
    PMPI_Info_get_nthkey(info, i, key);
    PMPI_Info_get(info, key, MPI_MAX_INFO_VAL - 1, value, &found);
    all.append(key).append(1, '\0').append(value).append(1, '\0');
  }
  PMPI_Info_free(&info);
  return returnTextOrError(all, text);
}

}  // namespace rankgauge::binding
