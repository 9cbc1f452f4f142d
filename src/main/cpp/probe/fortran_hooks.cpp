// The probe's hooks for Fortran, built once per MPI family. A call's arguments are turned into what
// the C function would have had, as far as its size needs them.
#include <dlfcn.h>

#include "probe/attach.h"
#include "probe/counted.h"
#include "probe/job.h"
#include "probe/stacks.h"

namespace rankgauge {
namespace {

// Fortran passes MPI_IN_PLACE and MPI_STATUS_IGNORE as the addresses of variables.
class Sentinels {
 public:
  static const Sentinels& get() {
    static const Sentinels sentinels;
    return sentinels;
  }

  // Without this, arguments that MPI ignores could be taken for real ones.
  bool knowsInPlace(const FortranCall& call) const { return inPlace(call) != 0; }

  bool isInPlace(const FortranCall& call, Word buffer) const {
    return (call.describesBuffers ? *reinterpret_cast<const Word*>(buffer) : buffer) ==
           inPlace(call);
  }

  bool ignores(Word status) const {
    return status == valueOf(statusIgnore_) || status == valueOf(statusIgnore08_);
  }

 private:
  static Word addressOf(const char* symbol) {
    return reinterpret_cast<Word>(dlsym(RTLD_DEFAULT, symbol));
  }

  // MPICH fills these in at its first Fortran call, so they are read each time.
  static Word valueOf(Word pointer) { return pointer == 0 ? 0 : *reinterpret_cast<Word*>(pointer); }

  Word inPlace(const FortranCall& call) const {
    if (kIsOpenMpi) return inPlace_;
    return call.describesBuffers ? inPlace08_ : valueOf(inPlace_);
  }

  Word inPlace_ = addressOf(kIsOpenMpi ? "mpi_fortran_in_place_" : "MPIR_F_MPI_IN_PLACE");
  Word inPlace08_ = addressOf("MPIR_F08_MPI_IN_PLACE");
  Word statusIgnore_ = addressOf("MPI_F_STATUS_IGNORE");
  Word statusIgnore08_ = addressOf("MPI_F08_STATUS_IGNORE");
};

// MPICH's handles are the same integers in both languages. Open MPI gives null for a bad one.
template <class Handle>
Handle handleOf(MPI_Fint number) {
  if constexpr (std::is_same_v<Handle, MPI_Datatype>) {
    return PMPI_Type_f2c(number);
  } else if constexpr (std::is_same_v<Handle, MPI_Comm>) {
    return PMPI_Comm_f2c(number);
  } else {
    return PMPI_Request_f2c(number);
  }
}

template <class Handle>
struct Handles {
  const MPI_Fint* numbers;

  Handle operator[](int index) const { return handleOf<Handle>(numbers[index]); }
  Handle operator*() const { return (*this)[0]; }
};

template <class C, class... Candidates>
constexpr bool kIsOneOf = (std::is_same_v<C, Candidates> || ...);

template <class C>
auto inC(const FortranCall& call, Word argument) {
  const auto* numbers = reinterpret_cast<const MPI_Fint*>(argument);
  if constexpr (std::is_integral_v<C>) {
    return *reinterpret_cast<const C*>(argument);
  } else if constexpr (kIsOneOf<C, void*, const void*>) {
    return Sentinels::get().isInPlace(call, argument) ? MPI_IN_PLACE : nullptr;
  } else if constexpr (kIsOneOf<C, MPI_Datatype, MPI_Comm>) {
    return handleOf<C>(*numbers);
  } else if constexpr (kIsOpenMpi && kIsOneOf<C, const MPI_Datatype*, MPI_Request*>) {
    return Handles<std::remove_const_t<std::remove_pointer_t<C>>>{numbers};
  } else {
    // Arrays of counts, and a status, are laid out as in C. Nothing else is read.
    return reinterpret_cast<C>(argument);
  }
}

template <Function kFunction, class... Args, size_t... kIndex>
Payload payloadInC(const FortranCall& call, std::index_sequence<kIndex...> /*indices*/) {
  constexpr Shape kShape = signatureOf(kFunctionNames[indexOf(kFunction)]).shape;
  if (kShape >= Shape::kGather && !Sentinels::get().knowsInPlace(call)) return {};
  return payloadOf<kFunction>(std::make_tuple(inC<Args>(call, call.arguments[kIndex])...));
}

void withoutPayload(int function, FortranCall& call) {
  Lane* lane = enterCall(functionIds[function]);
  call.passOn();
  if (lane != nullptr) leaveCall(lane, 0, 0);
  noteCall(function);
}

template <Function kFunction, class... Args>
void withPayload(int function, FortranCall& call) {
  constexpr size_t kArity = sizeof...(Args);
  Lane* lane = enterCall(functionIds[function]);
  if (lane == nullptr) return call.passOn();
  // mpi_f08 may leave the error code out.
  MPI_Fint ownCode = MPI_SUCCESS;
  Word& code = call.arguments[kArity];
  if (code == 0) code = reinterpret_cast<Word>(&ownCode);
  [[maybe_unused]] MPI_Status ownStatus;
  if constexpr (signatureOf(kFunctionNames[indexOf(kFunction)]).shape == Shape::kReceive) {
    Word& status = call.arguments[kArity - 1];
    if (Sentinels::get().ignores(status)) status = reinterpret_cast<Word>(&ownStatus);
  }
  call.passOn();
  const Payload payload =
      *reinterpret_cast<const MPI_Fint*>(code) == MPI_SUCCESS
          ? payloadInC<kFunction, Args...>(call, std::make_index_sequence<kArity>())
          : Payload{};
  leaveCall(lane, payload.bytes, payload.commSize);
  noteCall(function);
}

void init(int /*function*/, FortranCall& call) {
  call.passOn();
  int started = 0;
  PMPI_Initialized(&started);
  if (started != 0) beginJob();
}

void finalize(int /*function*/, FortranCall& call) {
  endJob();
  call.passOn();
}

template <Function kFunction, class... Args>
constexpr FortranHook hookOf(int (* /*signature*/)(Args...)) {
  constexpr Signature kSignature = signatureOf(kFunctionNames[indexOf(kFunction)]);
  if constexpr (kFunction == Function::Init || kFunction == Function::Init_thread) {
    return init;
  } else if constexpr (kFunction == Function::Finalize) {
    return finalize;
  } else if constexpr (kSignature.shape == Shape::kNone) {
    return withoutPayload;
  } else {
    return withPayload<kFunction, Args...>;
  }
}

constexpr FortranHook kHooks[] = {
#define RANKGAUGE_FUNCTION(name, ...) \
  hookOf<Function::name>(static_cast<decltype(&PMPI_##name)>(nullptr)),
#include "mpi_functions.inc"
#undef RANKGAUGE_FUNCTION
};

}  // namespace
}  // namespace rankgauge

rankgauge::FortranHook rankgauge_fortran_hook(const char* name, int* function) {
  *function = rankgauge::indexOf(name);
  return *function < 0 ? nullptr : rankgauge::kHooks[*function];
}
