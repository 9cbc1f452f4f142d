package mpi;

/** An error handler. Whichever is set, an error is thrown. */
public class Errhandler {
  Errhandler() {}
}
