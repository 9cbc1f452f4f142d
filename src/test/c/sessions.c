// Two sessions with a barrier in each. With an argument, they overlap MPI_Init and MPI_Finalize.
#include <mpi.h>

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
static MPI_Session meet(void) {
  MPI_Session session;
  MPI_Group all;
  MPI_Comm comm;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &all);
  MPI_Comm_create_from_group(all, "test", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  MPI_Barrier(comm);
  MPI_Comm_free(&comm);
  MPI_Group_free(&all);
  return session;
}

int main(int count, char** arguments) {
  const int withWorld = count > 1;
  if (withWorld) MPI_Init(&count, &arguments);
  MPI_Session first = meet();
  MPI_Session second = meet();
  MPI_Session_finalize(&first);
  if (withWorld) MPI_Finalize();
  return MPI_Session_finalize(&second);
}
#endif
