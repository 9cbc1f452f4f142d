! Heats a rod. Rank 0 takes a quarter of the cells, or with the argument "even" its fair share.
module rod
  implicit none
contains
  subroutine relax(cells)
    real(8), intent(inout) :: cells(:)
    integer :: i
    !$omp parallel do
    do i = 1, size(cells)
      cells(i) = cells(i) + exp(-cells(i)) * log(2 + cells(i))**0.3d0
    end do
  end subroutine
end module

program heat
  use mpi
  use rod
  implicit none
  integer, parameter :: total = 1600000
  integer :: rank, ranks, step, error, count
  real(8), allocatable :: cells(:)
  real(8) :: hottest, start, works(2)
  character(4) :: mode

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  call get_command_argument(1, mode)
  count = total / ranks
  if (mode /= 'even') count = merge(total / 4, 3 * total / 4 / max(ranks - 1, 1), rank == 0)
  allocate(cells(count), source=1d0)
  works = 0
  do step = 1, 50
    start = MPI_Wtime()
    call relax(cells)
    works = works + (MPI_Wtime() - start)
    call MPI_Allreduce(cells(1), hottest, 1, MPI_REAL8, MPI_MAX, MPI_COMM_WORLD, error)
  end do
  call MPI_Allreduce(MPI_IN_PLACE, works(1), 1, MPI_REAL8, MPI_MAX, MPI_COMM_WORLD, error)
  call MPI_Allreduce(MPI_IN_PLACE, works(2), 1, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD, error)
  if (rank == 0) print '(f6.3, a)', works(1) - works(2) / ranks, ' s of uneven work'
  call MPI_Finalize(error)
end program
