package io.github.rankgauge.memory.internal;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** NIO buffers over a span, for the program. Each keeps its memory mapped while it is reachable. */
public final class Views {
  private Views() {}

  /** In native order. */
  public static ByteBuffer bytesOf(Span span) {
    Storage storage = checked(span);
    long bytes = span.size() * span.layout().bytes();
    if (span.inOneChunk() && span.view() instanceof ByteBuffer own) {
      return own.duplicate().order(ByteOrder.nativeOrder());
    } else if (span.isOnHeap() || span.isInArena()) {
      throw refusal(
          span, "it does not lie in one piece of memory that NIO can view as bytes. Use toArray");
    } else if (bytes > Integer.MAX_VALUE) {
      throw refusal(span, "a view has less than 2 GiB. Take a slice");
    }
    ByteBuffer view = storage.viewOf(span.address(), (int) bytes);
    return (span.isReadOnly() ? view.asReadOnlyBuffer() : view).order(ByteOrder.nativeOrder());
  }

  /** Of the span's own type. */
  public static Buffer elementsOf(Span span) {
    checked(span);
    return span.inOneChunk() ? span.view().duplicate() : Chunks.view(span.layout(), bytesOf(span));
  }

  /** What keeps an off-heap span's addresses mapped while it is reachable, even once closed. */
  public static Object keeperOf(Span span) {
    return span.storage().isBorrowed() ? span : List.of(span, bytesOf(span.slice(0, 1)));
  }

  private static Storage checked(Span span) {
    span.checkOpen();
    if (span.isSelection() || span.device() != null) {
      throw refusal(span, "it is a selection, or on a GPU");
    } else if (span.storage().isBorrowed()) {
      throw refusal(span, "its memory is MPI's own. Use toArray");
    }
    return span.storage();
  }

  private static IllegalStateException refusal(Span span, String reason) {
    return new IllegalStateException("The buffer " + span + " has no NIO view: " + reason + ".");
  }
}
