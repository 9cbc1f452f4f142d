package io.github.rankgauge.mpi;

import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.PendingOperation;
import io.github.rankgauge.mpi.internal.Session;
import io.github.rankgauge.mpi.internal.Texts;
import io.github.rankgauge.natives.Binding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Function;

/** MPI's handle of a window or a file, which must not be freed under a call or a request. */
final class SharedHandle {
  final long value;

  private final Session session;
  private final int kind;
  private final ReadWriteLock lifetime = new ReentrantReadWriteLock();
  private final List<PendingOperation> requests = new ArrayList<>();
  private int pruneAt = 16;
  private volatile boolean open = true;

  SharedHandle(Session session, int kind, long value) {
    this.session = session;
    this.kind = kind;
    this.value = value;
  }

  boolean isOpen() {
    return open;
  }

  /** Makes a call, beside those of other threads. */
  <T> T use(Function<Call, T> action) {
    lifetime.readLock().lock();
    try (Call call = enter()) {
      return action.apply(call);
    } finally {
      lifetime.readLock().unlock();
    }
  }

  /** As {@link #use}, with no result. */
  void run(Consumer<Call> action) {
    lifetime.readLock().lock();
    try (Call call = enter()) {
      action.accept(call);
    } finally {
      lifetime.readLock().unlock();
    }
  }

  /** Makes a call that no other call or request may overlap. */
  void useAlone(Consumer<Call> action) {
    if (!lifetime.writeLock().tryLock()) {
      throw session.misuse("another thread is using the " + noun());
    }
    try (Call call = enter()) {
      synchronized (requests) {
        if (requests.stream().anyMatch(PendingOperation::isActive)) {
          throw session.misuse("a request of the " + noun() + " is pending. Await it first.");
        }
      }
      action.accept(call);
    } finally {
      lifetime.writeLock().unlock();
    }
  }

  /** Within {@link #useAlone}. */
  void markFreed() {
    open = false;
  }

  /** Within {@link #use}. */
  Request track(PendingOperation started) {
    synchronized (requests) {
      if (requests.size() >= pruneAt) {
        requests.removeIf(request -> !request.isActive());
        pruneAt = 2 * requests.size() + 16;
      }
      requests.add(started);
    }
    return new Request(started);
  }

  Map<String, String> hints() {
    return use(call -> Texts.hintsOf(call, kind, value));
  }

  void setHints(Map<String, String> hints) {
    byte[] texts = new Texts(session).add(hints).bytes();
    run(call -> call.check(Binding.setHints(kind, value, texts)));
  }

  private Call enter() {
    if (!open) {
      throw session.misuse(
          kind == Binding.OF_FILE ? "the file is closed" : "the window has been freed");
    }
    return session.enter();
  }

  private String noun() {
    return kind == Binding.OF_FILE ? "file" : "window";
  }
}
