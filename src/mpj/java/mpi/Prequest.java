package mpi;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;

/** A request that can be started again and again. */
public class Prequest extends Request {
  private final Supplier<Request> starting;

  Prequest(Supplier<Request> starting) {
    this.starting = starting;
  }

  public void Start() {
    Request started = starting.get();
    transfer = started.transfer;
    type = started.type;
  }

  public static void Startall(Prequest[] requests) {
    Arrays.stream(requests).filter(Objects::nonNull).forEach(Prequest::Start);
  }
}
