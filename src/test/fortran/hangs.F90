! Deadlocks by the case that its argument names. Tests find the lines by their comments.
program hangs
  implicit none
  ! With the module's interfaces, gfortran 12 gives some calls a line that is not theirs.
  include 'mpif.h'
  integer :: rank, error, request
  double precision :: values(200000)
  character(len=16) :: name

  call get_command_argument(1, name)
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  values = 0
  if (name == 'tag' .and. rank == 0) then
    call MPI_Irecv(values, 1, MPI_DOUBLE_PRECISION, 1, 7, MPI_COMM_WORLD, request, error)
    call MPI_Wait(request, MPI_STATUS_IGNORE, error) ! wait
  else if (name == 'tag') then
    call MPI_Send(values, size(values), MPI_DOUBLE_PRECISION, 0, 8, MPI_COMM_WORLD, error) ! send
  else if (rank == 0) then
    call MPI_Barrier(MPI_COMM_WORLD, error) ! barrier
  end if
  call MPI_Finalize(error) ! finalize
end program hangs
