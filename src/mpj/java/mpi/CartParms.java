package mpi;

/** A grid, and this rank's place in it. */
public class CartParms {
  public int[] dims = new int[0];
  public boolean[] periods = new boolean[0];
  public int[] coords = new int[0];

  CartParms() {}
}
