package mpi;

import io.github.rankgauge.compat.Receipt;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Messages of objects that were received only to count them after a probe. The next receive that
 * fits gets them.
 */
final class CountedMessages {
  private final List<Counted> messages = new CopyOnWriteArrayList<>();

  @SuppressWarnings("ArrayRecordComponent")
  record Counted(int source, int tag, Object[] objects) {
    Receipt receipt(int count) {
      return new Receipt(source, tag, count, false);
    }
  }

  /** Returns how many objects the next message with this envelope has. */
  synchronized int count(io.github.rankgauge.mpi.Comm comm, int source, int tag) {
    Counted known = find(source, tag);
    if (known == null) {
      io.github.rankgauge.mpi.Message message =
          comm.tryMatchedProbe(source, tag)
              .orElseThrow(
                  () ->
                      new MPIException(
                          "Ask for the count of a probed message's objects before receiving it"));
      known = new Counted(source, tag, message.receiveObject(Object[].class));
      messages.add(known);
    }
    return known.objects().length;
  }

  @Nullable Counted find(int source, int tag) {
    for (Counted message : messages) {
      if ((source == io.github.rankgauge.mpi.Comm.ANY_SOURCE || source == message.source())
          && (tag == io.github.rankgauge.mpi.Comm.ANY_TAG || tag == message.tag())) {
        return message;
      }
    }
    return null;
  }

  @Nullable Counted take(int source, int tag) {
    Counted found;
    do {
      found = find(source, tag);
    } while (found != null && !messages.remove(found));
    return found;
  }
}
