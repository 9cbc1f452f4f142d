! The same calls on two ranks through mpif.h, through the module mpi (-DMODULE), or through mpi_f08
! (-DF08), where the error codes are left out.
program calls
  use rankgauge
#if defined(F08)
  use mpi_f08
#define HANDLE(kind) type(kind)
#define CODE
#elif defined(MODULE)
  use mpi
#endif
  implicit none
#ifndef F08
#define HANDLE(kind) integer
#define CODE , code
#ifndef MODULE
  include 'mpif.h'
#endif
#endif
  integer :: code, rank, length, step
  integer :: numbers(8), counts(2), offsets(2), gathered(8)
  character(len=MPI_MAX_OBJECT_NAME) :: name
  character(len=20) :: padded = 'exchange'
  HANDLE(MPI_Request) :: requests(1)
  HANDLE(MPI_Datatype) :: types(2)
  HANDLE(MPI_Comm) :: copy
  HANDLE(MPI_Info) :: info
  logical :: found

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank CODE)
  numbers = rank + 1
  call rankgauge_start(padded)
  if (rank == 0) then
    call MPI_Send(numbers, 3, MPI_INTEGER, 1, 0, MPI_COMM_WORLD CODE)
  else
    call MPI_Recv(numbers, 8, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE CODE)
  end if
  call MPI_Barrier(MPI_COMM_WORLD CODE)
  call rankgauge_moved(padded, 100d0)
  call rankgauge_stop('exchange')

  call MPI_Allreduce(MPI_IN_PLACE, numbers, 8, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD CODE)
  if (numbers(1) /= 2 .or. numbers(8) /= 3) error stop 'wrong sum'
  counts = [1, 3]
  offsets = [0, 4]
  ! MPI ignores the count and the type that go with MPI_IN_PLACE.
  call MPI_Allgatherv(MPI_IN_PLACE, 99, MPI_DATATYPE_NULL, numbers, counts, offsets, MPI_INTEGER, &
                      MPI_COMM_WORLD CODE)
  counts = 1
  types = MPI_INTEGER
  call MPI_Alltoallw(numbers, counts, offsets, types, gathered, counts, offsets, types, &
                     MPI_COMM_WORLD CODE)

  call MPI_Send_init(numbers, 5, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, requests(1) CODE)
  do step = 1, 2
    call MPI_Startall(1, requests CODE)
    call MPI_Recv(gathered, 8, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE CODE)
    call MPI_Wait(requests(1), MPI_STATUS_IGNORE CODE)
  end do
  call MPI_Request_free(requests(1) CODE)

  ! Strings have hidden lengths, which must get through.
  call MPI_Comm_dup(MPI_COMM_WORLD, copy CODE)
  call MPI_Comm_set_name(copy, 'second' CODE)
  call MPI_Comm_get_name(copy, name, length CODE)
  if (name /= 'second') error stop 'wrong name'
  call MPI_Info_create(info CODE)
  call MPI_Info_set(info, 'key', 'value' CODE)
  call MPI_Info_get(info, 'key', 5, name, found CODE)
  if (name(1:5) /= 'value') error stop 'wrong value'
  call MPI_Info_free(info CODE)
  call MPI_Finalize(code)
end program calls
