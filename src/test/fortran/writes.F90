! Writes 400 bytes itself, and 40 through MPI.
program writes
  use mpi
  implicit none
  integer :: values(100) = 1, file, error

  call MPI_Init(error)
  open(newunit=file, file='own', access='stream', status='replace')
  write(file) values
  close(file)
  call MPI_File_open(MPI_COMM_WORLD, 'shared', MPI_MODE_CREATE + MPI_MODE_WRONLY, MPI_INFO_NULL, &
                     file, error)
  call MPI_File_write_all(file, values, 10, MPI_INTEGER, MPI_STATUS_IGNORE, error)
  call MPI_File_close(file, error)
  call MPI_Finalize(error)
end program
