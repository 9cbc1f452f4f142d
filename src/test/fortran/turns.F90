! Two ranks are late in turn, and the other one polls until the message comes.
program turns
  use mpi_f08
  implicit none
  integer :: rank, step, sent = 0
  integer, asynchronous :: received
  logical :: done
  double precision :: start
  type(MPI_Request) :: request
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  do step = 1, 100
    start = MPI_Wtime()
    do while (MPI_Wtime() - start < merge(0.009d0, 0.003d0, mod(step, 2) == rank))
    end do
    call MPI_Irecv(received, 1, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, request)
    call MPI_Send(sent, 1, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD)
    done = .false.
    ! On one line, since gfortran gives the call of a generic procedure the line before it.
    do while (.not. done); call MPI_Test(request, done, MPI_STATUS_IGNORE); end do ! waits here
  end do
  call MPI_Finalize()
end program
