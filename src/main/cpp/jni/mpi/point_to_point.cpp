#include "jni/mpi/convert.h"

namespace rankgauge::binding {
namespace {

int64_t notStarted(int code, int64_t out) {
  words(out)[0] = code;
  return NOT_STARTED;
}

// For a send that has gone at once, both families return a constant request that is never freed.
bool needsNoWait(MPI_Request request) {
#ifdef OPEN_MPI
  static void* const empty = symbolOfMpi("ompi_request_empty");
  return request == empty;
#else
  // A handle's top two bits tell where its object lies.
  constexpr unsigned kBuiltIn = 1;
  return static_cast<unsigned>(request) >> 30U == kBuiltIn;
#endif
}

}  // namespace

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

int sendInMode(int mode, int64_t data, int64_t count, int64_t type, int to, int tag,
               int64_t comm) noexcept {
  const Elements all(count, type);
#define RANKGAUGE_SEND(name) \
  RANKGAUGE_CALL(name, pointer(data), all.count(), all.type(), rankOf(to), tag, commOf(comm))
  if (mode == SYNCHRONOUS) return RANKGAUGE_SEND(Ssend);
  return mode == BUFFERED ? RANKGAUGE_SEND(Bsend) : RANKGAUGE_SEND(Rsend);
#undef RANKGAUGE_SEND
}

int attachBuffer(int64_t data, int bytes) noexcept {
  return RANKGAUGE_CALL(Buffer_attach, pointer(data), bytes);
}

int detachBuffer() noexcept {
  void* data = nullptr;
  int bytes = 0;
  return RANKGAUGE_CALL(Buffer_detach, static_cast<void*>(&data), &bytes);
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

int makeRequest(int mode, bool persistent, int64_t data, int64_t count, int64_t type, int peer,
                int tag, int64_t comm, int64_t out) noexcept {
  const Elements all(count, type);
#define RANKGAUGE_MAKE(name)                                                             \
  RANKGAUGE_CALL(name, pointer(data), all.count(), all.type(), rankOf(peer), tagOf(tag), \
                 commOf(comm), HandleOut<MPI_Request>(out))
  switch (mode) {
    case STANDARD:
      return persistent ? RANKGAUGE_MAKE(Send_init) : RANKGAUGE_MAKE(Isend);
    case RECEIVING:
      return persistent ? RANKGAUGE_MAKE(Recv_init) : RANKGAUGE_MAKE(Irecv);
    case SYNCHRONOUS:
      return persistent ? RANKGAUGE_MAKE(Ssend_init) : RANKGAUGE_MAKE(Issend);
    case BUFFERED:
      return persistent ? RANKGAUGE_MAKE(Bsend_init) : RANKGAUGE_MAKE(Ibsend);
    default:
      return persistent ? RANKGAUGE_MAKE(Rsend_init) : RANKGAUGE_MAKE(Irsend);
  }
#undef RANKGAUGE_MAKE
}

int64_t startSend(int64_t data, int64_t count, int64_t type, int to, int tag, int64_t comm,
                  int64_t out) noexcept {
  const Elements all(count, type);
  MPI_Request request = MPI_REQUEST_NULL;
  const int code = RANKGAUGE_CALL(Isend, pointer(data), all.count(), all.type(), rankOf(to), tag,
                                  commOf(comm), &request);
  if (__builtin_expect(code != MPI_SUCCESS, false)) return notStarted(code, out);
  // A measured run must show the program's wait.
  return needsNoWait(request) && !recorder::measuring.load(std::memory_order_relaxed)
             ? 0
             : toLong(request);
}

int64_t startReceive(int64_t data, int64_t count, int64_t type, int from, int tag, int64_t comm,
                     int64_t out) noexcept {
  const Elements all(count, type);
  MPI_Request request = MPI_REQUEST_NULL;
  const int code = RANKGAUGE_CALL(Irecv, pointer(data), all.count(), all.type(), rankOf(from),
                                  tagOf(tag), commOf(comm), &request);
  return __builtin_expect(code == MPI_SUCCESS, true) ? toLong(request) : notStarted(code, out);
}

int preparePartitioned(bool sends, int64_t data, int partitions, int64_t count, int64_t type,
                       int peer, int tag, int64_t comm, int64_t out) noexcept {
  return callOfMpi4<void*, int, MPI_Count, MPI_Datatype, int, int, MPI_Comm, MPI_Info,
                    MPI_Request*>(sends ? "MPI_Psend_init" : "MPI_Precv_init", pointer(data),
                                  partitions, count, typeOf(type), peer, tag, commOf(comm),
                                  MPI_INFO_NULL, HandleOut<MPI_Request>(out));
}

int markReady(int first, int last, int64_t request) noexcept {
  static const auto ready =
      reinterpret_cast<int (*)(int, int, MPI_Request)>(symbolOfMpi("MPI_Pready_range"));
  return ready(first, last, fromLong<MPI_Request>(request));
}

int hasArrived(int64_t request, int partition, int64_t out) noexcept {
  static const auto ask =
      reinterpret_cast<int (*)(MPI_Request, int, int*)>(symbolOfMpi("MPI_Parrived"));
  int arrived = 0;
  const int code = ask(fromLong<MPI_Request>(request), partition, &arrived);
  words(out)[0] = arrived;
  return code;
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
