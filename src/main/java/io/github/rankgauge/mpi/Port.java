package io.github.rankgauge.mpi;

import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Session;
import io.github.rankgauge.mpi.internal.Texts;
import io.github.rankgauge.natives.Binding;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** An address at which {@link Comm#accept} waits for other processes; see {@link Mpi#openPort}. */
public final class Port implements AutoCloseable {
  private final Session session;
  private final String name;
  private final Set<String> services = new LinkedHashSet<>();
  private boolean closed;

  Port(Session session) {
    this.session = session;
    name = use(session, Binding.OPEN_PORT, "", "");
  }

  /** What {@link Comm#connect} needs. */
  public String name() {
    return name;
  }

  /** Lets {@link Mpi#lookUpPort} find the name, until this is closed. */
  public synchronized void publish(String service) {
    use(session, Binding.PUBLISH_NAME, openName(), service);
    services.add(service);
  }

  /** Ends a {@link #publish}. */
  public synchronized void unpublish(String service) {
    if (!services.remove(service)) {
      throw session.refusal("the port is not published as " + service);
    }
    use(session, Binding.UNPUBLISH_NAME, name, service);
  }

  /** Communicators that were made through it stay. Closing twice does nothing. */
  @Override
  public synchronized void close() {
    if (!closed && !session.hasEnded()) {
      List.copyOf(services).forEach(this::unpublish);
      use(session, Binding.CLOSE_PORT, name, "");
      closed = true;
    }
  }

  @Override
  public String toString() {
    return "Port[" + name + "]";
  }

  synchronized String openName() {
    if (closed) {
      throw session.misuse("the port is closed");
    }
    return name;
  }

  static String use(Session session, int how, String port, String service) {
    byte[] texts = new Texts(session).add(port, service).bytes();
    try (Call call = session.enter()) {
      // Hydra's protocol is lines of words, and Open MPI cuts longer keys.
      if (how >= Binding.PUBLISH_NAME && !service.matches("[!-~&&[^=;]]{1,63}")) {
        throw call.refusal(
            "a service's name has 1 to 63 characters of ASCII, and no space, = or ;");
      }
      return Texts.resultOf(call, text -> Binding.usePort(how, texts, text));
    }
  }
}
