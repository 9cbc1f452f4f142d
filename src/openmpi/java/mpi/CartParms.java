package mpi;

/** A grid, and this rank's place in it. */
public final class CartParms {
  private final int[] sizes;
  private final boolean[] periodic;
  private final int[] coordinates;

  CartParms(int[] sizes, boolean[] periodic, int[] coordinates) {
    this.sizes = sizes;
    this.periodic = periodic;
    this.coordinates = coordinates;
  }

  public int getDimCount() {
    return sizes.length;
  }

  public int getDim(int i) {
    return sizes[i];
  }

  public boolean getPeriod(int i) {
    return periodic[i];
  }

  public int getCoord(int i) {
    return coordinates[i];
  }
}
