package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.mpi.Blocks;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Op;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Lets all ranks know what one of them knows, so that all fail alike. Each call is collective. */
public final class Agreement {
  private Agreement() {}

  /** The text of the lowest rank that has one. */
  public static Optional<String> first(Comm comm, Optional<String> own) {
    int source = comm.allReduce(own.isPresent() ? comm.rank() : comm.size(), Op.MIN);
    return source == comm.size()
        ? Optional.empty()
        : Optional.of(textOf(comm, source, own.orElse("")));
  }

  /** Throws on every rank if any has a complaint, with that of the lowest. */
  public static <X extends Exception> void refuse(
      Comm comm, Optional<String> own, Function<String, X> failure) throws X {
    Optional<String> any = first(comm, own);
    if (any.isPresent()) {
      throw failure.apply(any.get());
    }
  }

  /** One rank's text. */
  public static String textOf(Comm comm, int rank, String own) {
    byte[] utf8 = own.getBytes(StandardCharsets.UTF_8);
    int[] length = {utf8.length};
    comm.broadcast(Buffer.of(length), rank);
    utf8 = Arrays.copyOf(utf8, length[0]);
    comm.broadcast(Buffer.of(utf8), rank);
    return new String(utf8, StandardCharsets.UTF_8);
  }

  /** Says how some rank's text differs from rank 0's, if one does. */
  public static Optional<String> difference(Comm comm, String own) {
    String first = textOf(comm, 0, own);
    return first(
        comm,
        Optional.of(own)
            .filter(text -> !text.equals(first))
            .map(text -> "rank 0 has " + first + ", but rank " + comm.rank() + " has " + text));
  }

  /** Every rank's text. */
  public static List<String> share(Comm comm, String own) {
    byte[] utf8 = own.getBytes(StandardCharsets.UTF_8);
    int[] lengths = new int[comm.size()];
    comm.allGather(Buffer.of(new int[] {utf8.length}), Buffer.of(lengths));
    byte[] all = new byte[Arrays.stream(lengths).sum()];
    comm.allGatherV(Buffer.of(utf8), Buffer.of(all), Blocks.of(lengths));
    List<String> texts = new ArrayList<>();
    int start = 0;
    for (int length : lengths) {
      texts.add(new String(all, start, length, StandardCharsets.UTF_8));
      start += length;
    }
    return texts;
  }
}
