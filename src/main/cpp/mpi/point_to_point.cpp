#include "mpi/convert.h"

namespace rankgauge::binding {

int send(int64_t data, int64_t count, int64_t type, int to, int tag, int64_t comm) noexcept {
  const Elements all(count, type);
  return RANKGAUGE_CALL(Send, pointer(data), all.count(), all.type(), rankOf(to), tag,
                        commOf(comm));
}

int64_t receive(int64_t data, int64_t count, int64_t type, int from, int tag, int64_t comm,
                int64_t out) noexcept {
  const Elements all(count, type);
  MPI_Status status;
  const int code = RANKGAUGE_CALL(Recv, pointer(data), all.count(), all.type(), rankOf(from),
                                  tagOf(tag), commOf(comm), &status);
  return outcome(code, status, out);
}

int startSend(int64_t data, int64_t count, int64_t type, int to, int tag, int64_t comm,
              int64_t out) noexcept {
  const Elements all(count, type);
  MPI_Request request = MPI_REQUEST_NULL;
  const int code = RANKGAUGE_CALL(Isend, pointer(data), all.count(), all.type(), rankOf(to), tag,
                                  commOf(comm), &request);
  words(out)[0] = toLong(request);
  return code;
}

int startReceive(int64_t data, int64_t count, int64_t type, int from, int tag, int64_t comm,
                 int64_t out) noexcept {
  const Elements all(count, type);
  MPI_Request request = MPI_REQUEST_NULL;
  const int code = RANKGAUGE_CALL(Irecv, pointer(data), all.count(), all.type(), rankOf(from),
                                  tagOf(tag), commOf(comm), &request);
  words(out)[0] = toLong(request);
  return code;
}

int64_t await(int64_t request, int64_t out) noexcept {
  auto handle = fromLong<MPI_Request>(request);
  MPI_Status status{};
  const int code = RANKGAUGE_CALL(Wait, &handle, &status);
  return outcome(code, status, out);
}

}  // namespace rankgauge::binding
