package mpi;

/** The function of a reduction. */
public abstract class User_function {
  public User_function() {}

  /** Replaces the items of the second array with those of the first combined with them. */
  public abstract void Call(
      Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype);
}
