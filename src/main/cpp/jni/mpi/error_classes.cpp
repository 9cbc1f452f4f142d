#include "jni/mpi/convert.h"

namespace rankgauge::binding {

const char* errorClass(int code) noexcept {
#define OF(name) std::pair<int, const char*>(MPI_ERR_##name, #name)
  constexpr std::pair<int, const char*> kClasses[] = {OF(BUFFER),
                                                      OF(COUNT),
                                                      OF(TYPE),
                                                      OF(TAG),
                                                      OF(COMM),
                                                      OF(RANK),
                                                      OF(REQUEST),
                                                      OF(ROOT),
                                                      OF(GROUP),
                                                      OF(OP),
                                                      OF(TOPOLOGY),
                                                      OF(DIMS),
                                                      OF(ARG),
                                                      OF(UNKNOWN),
                                                      OF(TRUNCATE),
                                                      OF(OTHER),
                                                      OF(INTERN),
                                                      OF(IN_STATUS),
                                                      OF(PENDING),
                                                      OF(ACCESS),
                                                      OF(AMODE),
                                                      OF(ASSERT),
                                                      OF(BAD_FILE),
                                                      OF(BASE),
                                                      OF(CONVERSION),
                                                      OF(DISP),
                                                      OF(DUP_DATAREP),
                                                      OF(FILE_EXISTS),
                                                      OF(FILE_IN_USE),
                                                      OF(FILE),
                                                      OF(INFO_KEY),
                                                      OF(INFO_NOKEY),
                                                      OF(INFO_VALUE),
                                                      OF(INFO),
                                                      OF(IO),
                                                      OF(KEYVAL),
                                                      OF(LOCKTYPE),
                                                      OF(NAME),
                                                      OF(NO_MEM),
                                                      OF(NOT_SAME),
                                                      OF(NO_SPACE),
                                                      OF(NO_SUCH_FILE),
                                                      OF(PORT),
                                                      OF(QUOTA),
                                                      OF(READ_ONLY),
                                                      OF(RMA_CONFLICT),
                                                      OF(RMA_SYNC),
                                                      OF(RMA_RANGE),
                                                      OF(RMA_ATTACH),
                                                      OF(RMA_FLAVOR),
                                                      OF(RMA_SHARED),
                                                      OF(SERVICE),
                                                      OF(SIZE),
                                                      OF(SPAWN),
                                                      OF(UNSUPPORTED_DATAREP),
                                                      OF(UNSUPPORTED_OPERATION),
                                                      OF(WIN)};
#undef OF
  int own = MPI_ERR_UNKNOWN;
  PMPI_Error_class(code, &own);
  for (const auto& [number, name] : kClasses) {
    if (number == own) return name;
  }
  return "UNKNOWN";
}

}  // namespace rankgauge::binding
