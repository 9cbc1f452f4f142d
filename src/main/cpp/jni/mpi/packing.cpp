#include "jni/mpi/convert.h"

namespace rankgauge::binding {

int packedSize(int count, int64_t type, int64_t comm, int64_t out) noexcept {
  int bytes = 0;
  const int code = RANKGAUGE_CALL(Pack_size, count, typeOf(type), commOf(comm), &bytes);
  words(out)[0] = bytes;
  return code;
}

int pack(bool packs, int64_t data, int count, int64_t type, int64_t packed, int bytes, int64_t comm,
         int64_t out) noexcept {
  int position = 0;
  const int code = packs ? RANKGAUGE_CALL(Pack, pointer(data), count, typeOf(type), pointer(packed),
                                          bytes, &position, commOf(comm))
                         : RANKGAUGE_CALL(Unpack, pointer(packed), bytes, &position, pointer(data),
                                          count, typeOf(type), commOf(comm));
  words(out)[0] = position;
  return code;
}

}  // namespace rankgauge::binding
