package mpjdev;

/** The fields of a status. */
public class Status {
  public int source = -1;
  public int tag;
  public int index;
  public int count;
  public int countInBytes;
  public int numEls;

  public Status() {}
}
