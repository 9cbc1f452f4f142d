#include "jni/mpi/convert.h"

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

int sendSynchronous(int64_t data, int64_t count, int64_t type, int to, int tag,
                    int64_t comm) noexcept {
  const Elements all(count, type);
  return RANKGAUGE_CALL(Ssend, pointer(data), all.count(), all.type(), rankOf(to), tag,
                        commOf(comm));
}

int64_t sendReceive(int64_t sent, int64_t sendCount, int64_t sendType, int to, int sendTag,
                    int64_t data, int64_t count, int64_t type, int from, int tag, int64_t comm,
                    int64_t out) noexcept {
  const Elements outgoing(sendCount, sendType);
  const Elements incoming(count, type);
  MPI_Status status{};
  const int code = RANKGAUGE_CALL(Sendrecv, pointer(sent), outgoing.count(), outgoing.type(),
                                  rankOf(to), sendTag, pointer(data), incoming.count(),
                                  incoming.type(), rankOf(from), tagOf(tag), commOf(comm), &status);
  return outcome(code, status, out);
}

int makeRequest(int how, int64_t data, int64_t count, int64_t type, int peer, int tag, int64_t comm,
                int64_t out) noexcept {
  const Elements all(count, type);
#define RANKGAUGE_MAKE(name)                                                             \
  RANKGAUGE_CALL(name, pointer(data), all.count(), all.type(), rankOf(peer), tagOf(tag), \
                 commOf(comm), HandleOut<MPI_Request>(out))
  switch (how) {
    case START_SEND:
      return RANKGAUGE_MAKE(Isend);
    case START_RECEIVE:
      return RANKGAUGE_MAKE(Irecv);
    case START_SYNCHRONOUS_SEND:
      return RANKGAUGE_MAKE(Issend);
    case PREPARE_SEND:
      return RANKGAUGE_MAKE(Send_init);
    default:
      return RANKGAUGE_MAKE(Recv_init);
  }
#undef RANKGAUGE_MAKE
}

int64_t probe(bool wait, bool match, int from, int tag, int64_t comm, int64_t out) noexcept {
  MPI_Status status{};
  MPI_Message message = MPI_MESSAGE_NULL;
  int found = 1;
  int code = MPI_SUCCESS;
  from = rankOf(from);
  tag = tagOf(tag);
  if (match) {
    code = wait ? RANKGAUGE_CALL(Mprobe, from, tag, commOf(comm), &message, &status)
                : RANKGAUGE_CALL(Improbe, from, tag, commOf(comm), &found, &message, &status);
  } else {
    code = wait ? RANKGAUGE_CALL(Probe, from, tag, commOf(comm), &status)
                : RANKGAUGE_CALL(Iprobe, from, tag, commOf(comm), &found, &status);
  }
  words(out)[3] = found;
  words(out)[4] = toLong(message);
  return outcome(code, status, out);
}

int64_t receiveMessage(int64_t data, int64_t count, int64_t type, int64_t message,
                       int64_t out) noexcept {
  const Elements all(count, type);
  auto handle = fromLong<MPI_Message>(message);
  MPI_Status status{};
  const int code = RANKGAUGE_CALL(Mrecv, pointer(data), all.count(), all.type(), &handle, &status);
  return outcome(code, status, out);
}

int startReceiveMessage(int64_t data, int64_t count, int64_t type, int64_t message,
                        int64_t out) noexcept {
  const Elements all(count, type);
  auto handle = fromLong<MPI_Message>(message);
  return RANKGAUGE_CALL(Imrecv, pointer(data), all.count(), all.type(), &handle,
                        HandleOut<MPI_Request>(out));
}

}  // namespace rankgauge::binding
