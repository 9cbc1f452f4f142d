package mpi;

/** What a program may free. */
public interface Freeable {
  void free() throws MPIException;
}
