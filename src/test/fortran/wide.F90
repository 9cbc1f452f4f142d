! Built with 8-byte integers against an MPI of 4-byte ones, which works for small values. A receive
! that ignores its status must leave MPI's placeholder and the program's own status alone.
program wide
  implicit none
  include 'mpif.h'
  integer :: rank = 0, code = -4294967296_8, value = 0
  integer :: status(MPI_STATUS_SIZE) = -1
  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  if (rank == 0) then
    call MPI_Send(41, 8, MPI_BYTE, 1, 3, MPI_COMM_WORLD, code)
    call MPI_Send(42, 8, MPI_BYTE, 1, 4, MPI_COMM_WORLD, code)
  else
    call MPI_Recv(value, 8, MPI_BYTE, 0, 3, MPI_COMM_WORLD, status, code)
    print *, value, status(1)
    call MPI_Recv(value, 8, MPI_BYTE, 0, 4, MPI_COMM_WORLD, MPI_STATUS_IGNORE, code)
    print *, value, MPI_STATUS_IGNORE
  end if
  call MPI_Finalize(code)
end program
