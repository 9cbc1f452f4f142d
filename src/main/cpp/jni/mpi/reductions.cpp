#include "base/files.h"
#include "base/text.h"
#include "jni/mpi/convert.h"

namespace rankgauge::binding {
namespace {

template <class Reduce>
inline int inPieces(int64_t send, int64_t receive, int64_t count, int64_t type, int64_t request,
                    Reduce reduce) {
  if (request == 0)
    return reduceInPieces(pointer(send), pointer(receive), count, typeOf(type), reduce);
  return count > INT_MAX ? MPI_ERR_COUNT
                         : reduce(pointer(send), pointer(receive), static_cast<int>(count));
}

bool isMpichBefore42() {
  char version[MPI_MAX_LIBRARY_VERSION_STRING] = {};
  int length = 0;
  PMPI_Get_library_version(version, &length);
  const std::string_view text(version);
  const std::string_view number =
      text.substr(std::min(text.find_first_of("0123456789"), text.size()));
  return startsWith(text, "MPICH Version:") &&
         (startsWith(number, "4.0") || startsWith(number, "4.1"));
}

// Above 2 KiB, MPI_Reduce of MPICH 4.0 and 4.1 leaves out rank 0's operand if that rank is alone on
// its node (pmodels/mpich#6893). All ranks must decide alike, and none knows where the others are.
bool mayLoseAnOperand(int count, MPI_Datatype type, MPI_Comm comm) {
  static const bool isAffected =
      isMpichBefore42() && variable("MPIR_CVAR_REDUCE_DEVICE_COLLECTIVE") != "0" &&
      variable("SLURM_STEP_NUM_NODES") != "1" &&
      (variable("MPI_LOCALNRANKS").empty() || variable("MPI_LOCALNRANKS") != variable("PMI_SIZE"));
  if (!isAffected) return false;
  int isInter = 0;
  int ranks = 0;
  MPI_Count size = 0;
  PMPI_Comm_test_inter(comm, &isInter);
  PMPI_Comm_size(comm, &ranks);
  PMPI_Type_size_x(type, &size);
  return isInter == 0 && ranks > 2 && size * count > 2048;
}

int reduceByRequest(const void* send, void* receive, int count, MPI_Datatype type, MPI_Op op,
                    int root, MPI_Comm comm) {
  MPI_Request request = MPI_REQUEST_NULL;
  const int code = PMPI_Ireduce(send, receive, count, type, op, root, comm, &request);
  return code != MPI_SUCCESS ? code : PMPI_Wait(&request, MPI_STATUS_IGNORE);
}

}  // namespace

int allReduce(int64_t send, int64_t receive, int64_t count, int64_t type, int64_t op, int64_t comm,
              int64_t request) noexcept {
  // MVAPICH 4.1 aborts on an empty allreduce whose operator does not commute.
  if (count == 0) {
    type = toLong(MPI_INT);
    op = toLong(MPI_SUM);
  }
  return inPieces(send, receive, count, type, request, [=](const void* from, void* to, int length) {
    return RANKGAUGE_COLLECTIVE(request, Allreduce, Iallreduce, from, to, length, typeOf(type),
                                opOf(op), commOf(comm));
  });
}

int reduce(int how, int64_t send, int64_t receive, int64_t count, int64_t type, int64_t op,
           int root, int64_t comm, int64_t request) noexcept {
  if (how == REDUCE_SCATTER_V) {
    return RANKGAUGE_COLLECTIVE(request, Reduce_scatter, Ireduce_scatter, pointer(send),
                                pointer(receive), static_cast<const int*>(pointer(count)),
                                typeOf(type), opOf(op), commOf(comm));
  }
  if (how == REDUCE_SCATTER) {
    return RANKGAUGE_COLLECTIVE(request, Reduce_scatter_block, Ireduce_scatter_block, pointer(send),
                                pointer(receive), static_cast<int>(count), typeOf(type), opOf(op),
                                commOf(comm));
  }
  return inPieces(send, receive, count, type, request, [=](const void* from, void* to, int length) {
    if (how == REDUCE && request == 0 && mayLoseAnOperand(length, typeOf(type), commOf(comm))) {
      return counted<Function::Reduce>(reduceByRequest, from, to, length, typeOf(type), opOf(op),
                                       rankOf(root), commOf(comm));
    }
    if (how == REDUCE) {
      return RANKGAUGE_COLLECTIVE(request, Reduce, Ireduce, from, to, length, typeOf(type),
                                  opOf(op), rankOf(root), commOf(comm));
    }
    if (how == REDUCE_LOCALLY)
      return RANKGAUGE_CALL(Reduce_local, from, to, length, typeOf(type), opOf(op));
    if (how == SCAN) {
      return RANKGAUGE_COLLECTIVE(request, Scan, Iscan, from, to, length, typeOf(type), opOf(op),
                                  commOf(comm));
    }
    return RANKGAUGE_COLLECTIVE(request, Exscan, Iexscan, from, to, length, typeOf(type), opOf(op),
                                commOf(comm));
  });
}

}  // namespace rankgauge::binding
