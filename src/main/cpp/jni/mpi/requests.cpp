#include <vector>

#include "jni/mpi/convert.h"

namespace rankgauge::binding {
namespace {

int64_t handleAfter(MPI_Request request) {
  return request == MPI_REQUEST_NULL ? 0 : toLong(request);
}

int waitForAll(int count, MPI_Request* requests, MPI_Status* statuses) {
  if (!kWaitallHangsOnFailure) return MPI_Waitall(count, requests, statuses);
  int code = MPI_SUCCESS;
  for (int i = 0; i < count; ++i) {
    statuses[i].MPI_ERROR = MPI_Wait(&requests[i], &statuses[i]);
    if (statuses[i].MPI_ERROR != MPI_SUCCESS) code = MPI_ERR_IN_STATUS;
  }
  return code;
}

// One call on several requests, and the rows that tell Java of it.
class Completion {
 public:
  void load(int count, int64_t rows) {
    count_ = count;
    rows_ = words(rows);
    requests_.resize(count);
    statuses_.resize(count);
    indices_.resize(count);
    for (int i = 0; i < count; ++i) {
      requests_[i] = fromLong<MPI_Request>(row(i)[ROW_HANDLE]);
      row(i)[ROW_DONE] = 0;
    }
  }

  int all(bool wait) {
    int done = 1;
    const int code =
        wait ? counted<Function::Waitall>(waitForAll, count_, requests_.data(), statuses_.data())
             : RANKGAUGE_CALL(Testall, count_, requests_.data(), &done, statuses_.data());
    if (!concernsRequests(code)) return code;
    for (int i = 0; i < count_ && (done != 0 || code != MPI_SUCCESS); ++i) {
      const int own = code == MPI_SUCCESS ? code : statuses_[i].MPI_ERROR;
      if (own != MPI_ERR_PENDING) report(i, own, statuses_[i]);
    }
    return MPI_SUCCESS;
  }

  int any(int how) {
    MPI_Request* requests = requests_.data();
    MPI_Status status{};
    int index = how == TEST_ONE ? 0 : MPI_UNDEFINED;
    int done = 1;
    const int code = how == AWAIT_ANY ? RANKGAUGE_CALL(Waitany, count_, requests, &index, &status)
                     : how == TEST_ANY
                         ? RANKGAUGE_CALL(Testany, count_, requests, &index, &done, &status)
                         : RANKGAUGE_CALL(Test, requests, &done, &status);
    if (index < 0 || (done == 0 && code == MPI_SUCCESS)) return code;
    report(index, code, status);
    return MPI_SUCCESS;
  }

  int some(int how) {
    int done = 0;
#define RANKGAUGE_ARGUMENTS count_, requests_.data(), &done, indices_.data(), statuses_.data()
    const int code = how == AWAIT_SOME  ? RANKGAUGE_CALL(Waitsome, RANKGAUGE_ARGUMENTS)
                     : how == TEST_SOME ? RANKGAUGE_CALL(Testsome, RANKGAUGE_ARGUMENTS)
                                        : PMPI_Testsome(RANKGAUGE_ARGUMENTS);
#undef RANKGAUGE_ARGUMENTS
    if (!concernsRequests(code)) return code;
    for (int i = 0; i < done; ++i) {
      report(indices_[i], code == MPI_SUCCESS ? code : statuses_[i].MPI_ERROR, statuses_[i]);
    }
    return MPI_SUCCESS;
  }

 private:
  static bool concernsRequests(int code) {
    if (code != MPI_SUCCESS) PMPI_Error_class(code, &code);
    return code == MPI_SUCCESS || code == MPI_ERR_IN_STATUS;
  }

  int64_t* row(int index) const { return rows_ + int64_t{index} * ROW; }

  void report(int index, int code, const MPI_Status& status) const {
    row(index)[ROW_OUTCOME] = outcome(code, status, toLong(row(index)));
    row(index)[ROW_HANDLE] = handleAfter(requests_[index]);
    row(index)[ROW_DONE] = 1;
  }

  int count_ = 0;
  int64_t* rows_ = nullptr;
  std::vector<MPI_Request> requests_;
  std::vector<MPI_Status> statuses_;
  std::vector<int> indices_;
};

}  // namespace

int64_t await(int64_t request, int64_t out) noexcept {
  auto handle = fromLong<MPI_Request>(request);
  MPI_Status status{};
  const int code = RANKGAUGE_CALL(Wait, &handle, &status);
  words(out)[ROW_HANDLE] = handleAfter(handle);
  return outcome(code, status, out);
}

int complete(int how, int count, int64_t rows) noexcept {
  // Where each is awaited alone anyway, only a measurement needs them side by side.
  if (how == AWAIT_ALL && kWaitallHangsOnFailure &&
      !recorder::measuring.load(std::memory_order_relaxed)) {
    for (int64_t* row = words(rows); count > 0; --count, row += ROW) {
      row[ROW_OUTCOME] = await(row[ROW_HANDLE], toLong(row));
      row[ROW_DONE] = 1;
    }
    return MPI_SUCCESS;
  }
  static thread_local Completion completion;
  completion.load(count, rows);
  if (how == AWAIT_ALL || how == TEST_ALL) return completion.all(how == AWAIT_ALL);
  if (how == AWAIT_ANY || how == TEST_ANY || how == TEST_ONE) return completion.any(how);
  return completion.some(how);
}

int startRequests(int count, int64_t handles) noexcept {
  static thread_local std::vector<MPI_Request> requests;
  requests.resize(count);
  for (int i = 0; i < count; ++i) requests[i] = fromLong<MPI_Request>(words(handles)[i]);
  const int code = count == 1 ? RANKGAUGE_CALL(Start, requests.data())
                              : RANKGAUGE_CALL(Startall, count, requests.data());
  for (int i = 0; i < count; ++i) words(handles)[i] = toLong(requests[i]);
  return code;
}

int cancelRequest(int64_t request) noexcept {
  auto handle = fromLong<MPI_Request>(request);
  return RANKGAUGE_CALL(Cancel, &handle);
}

int freeRequest(int64_t request) noexcept {
  auto handle = fromLong<MPI_Request>(request);
  return RANKGAUGE_CALL(Request_free, &handle);
}

}  // namespace rankgauge::binding
