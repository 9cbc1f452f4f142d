package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.MemoryAccess;
import io.github.rankgauge.mpi.internal.PendingOperation;
import io.github.rankgauge.mpi.internal.Session;
import io.github.rankgauge.natives.Binding;
import java.lang.ref.Reference;

/** The part of {@link MpiFile} that reads and writes. */
abstract sealed class FileTransfers permits MpiFile {
  final Session session;
  final SharedHandle handle;
  volatile FileView view = FileView.WHOLE;
  private final int mode;

  /** Open MPI does, as when the disk is full. So there an access ends before its call returns. */
  private final boolean crashesOnFailedRequest;

  private record Access(boolean writes, int where, boolean all, long position) {}

  FileTransfers(Session session, long file, int mode) {
    this.session = session;
    this.mode = mode;
    crashesOnFailedRequest = session.isOpenMpi();
    handle = new SharedHandle(session, Binding.OF_FILE, file);
  }

  /** Fills a buffer at this rank's position, which moves on. Returns the elements read. */
  public long read(Buffer data) {
    return run(new Access(false, Binding.OWN_POINTER, false, 0), data);
  }

  /** Begins {@link #read}. */
  public Request startRead(Buffer data) {
    return start(new Access(false, Binding.OWN_POINTER, false, 0), data);
  }

  /** Fills a buffer at a position. Returns the elements read. */
  public long readAt(Buffer data, long position) {
    return run(new Access(false, Binding.AT_OFFSET, false, position), data);
  }

  /** Begins {@link #readAt}. */
  public Request startReadAt(Buffer data, long position) {
    return start(new Access(false, Binding.AT_OFFSET, false, position), data);
  }

  /** As {@link #read}, and lets MPI merge the ranks' accesses. Collective. */
  public long readAll(Buffer data) {
    return run(new Access(false, Binding.OWN_POINTER, true, 0), data);
  }

  /** Begins {@link #readAll}. */
  public Request startReadAll(Buffer data) {
    return start(new Access(false, Binding.OWN_POINTER, true, 0), data);
  }

  /** As {@link #readAt}, and lets MPI merge the ranks' accesses. Collective. */
  public long readAtAll(Buffer data, long position) {
    return run(new Access(false, Binding.AT_OFFSET, true, position), data);
  }

  /** Begins {@link #readAtAll}. */
  public Request startReadAtAll(Buffer data, long position) {
    return start(new Access(false, Binding.AT_OFFSET, true, position), data);
  }

  /**
   * Fills a buffer at the position that all ranks share, which moves on. Returns the elements read.
   */
  public long readShared(Buffer data) {
    return run(new Access(false, Binding.SHARED_POINTER, false, 0), data);
  }

  /** Begins {@link #readShared}. */
  public Request startReadShared(Buffer data) {
    return start(new Access(false, Binding.SHARED_POINTER, false, 0), data);
  }

  /** As {@link #readShared}, in the order of the ranks. Collective. */
  public long readOrdered(Buffer data) {
    return run(new Access(false, Binding.SHARED_POINTER, true, 0), data);
  }

  /** Writes a buffer at this rank's position, which moves on. */
  public void write(Buffer data) {
    run(new Access(true, Binding.OWN_POINTER, false, 0), data);
  }

  /** Begins {@link #write}. */
  public Request startWrite(Buffer data) {
    return start(new Access(true, Binding.OWN_POINTER, false, 0), data);
  }

  /** Writes a buffer at a position. */
  public void writeAt(Buffer data, long position) {
    run(new Access(true, Binding.AT_OFFSET, false, position), data);
  }

  /** Begins {@link #writeAt}. */
  public Request startWriteAt(Buffer data, long position) {
    return start(new Access(true, Binding.AT_OFFSET, false, position), data);
  }

  /** As {@link #write}, and lets MPI merge the ranks' accesses. Collective. */
  public void writeAll(Buffer data) {
    run(new Access(true, Binding.OWN_POINTER, true, 0), data);
  }

  /** Begins {@link #writeAll}. */
  public Request startWriteAll(Buffer data) {
    return start(new Access(true, Binding.OWN_POINTER, true, 0), data);
  }

  /** As {@link #writeAt}, and lets MPI merge the ranks' accesses. Collective. */
  public void writeAtAll(Buffer data, long position) {
    run(new Access(true, Binding.AT_OFFSET, true, position), data);
  }

  /** Begins {@link #writeAtAll}. */
  public Request startWriteAtAll(Buffer data, long position) {
    return start(new Access(true, Binding.AT_OFFSET, true, position), data);
  }

  /** Writes a buffer at the position that all ranks share, which moves on. */
  public void writeShared(Buffer data) {
    run(new Access(true, Binding.SHARED_POINTER, false, 0), data);
  }

  /** Begins {@link #writeShared}. */
  public Request startWriteShared(Buffer data) {
    return start(new Access(true, Binding.SHARED_POINTER, false, 0), data);
  }

  /** As {@link #writeShared}, in the order of the ranks. Collective. */
  public void writeOrdered(Buffer data) {
    run(new Access(true, Binding.SHARED_POINTER, true, 0), data);
  }

  final long control(Call call, int how, long value) {
    call.check(Binding.controlFile(how, value, handle.value, call.out()));
    return call.word(0);
  }

  final void requireMode(int needed) {
    if ((mode & needed) == 0) {
      throw session.misuse(
          "the file was opened without " + (needed == Binding.READS ? "READ" : "WRITE"));
    }
  }

  private long run(Access access, Buffer data) {
    return handle.use(call -> transfer(call, access, call.spanOf(data)));
  }

  private Request start(Access access, Buffer data) {
    if (crashesOnFailedRequest) {
      long count = run(new Access(access.writes(), access.where(), false, access.position()), data);
      return new Request(
          PendingOperation.ended(session, new Status(Comm.NO_RANK, Comm.ANY_TAG, count)));
    }
    return handle.use(
        call -> {
          call.beginRequest(PendingOperation.Kind.ONCE);
          long count = transfer(call, access, call.spanOf(data));
          return handle.track(
              call.endRequest().reporting(new Status(Comm.NO_RANK, Comm.ANY_TAG, count)));
        });
  }

  /** Returns the elements that were transferred, or with a request those that are to be. */
  private long transfer(Call call, Access access, Span span) {
    requireMode(access.writes() ? Binding.WRITES : Binding.READS);
    view.checkHolds(call, span);
    long offset = view.bytesOf(call, access.position());
    long count = access.writes() ? span.size() : countBeforeEnd(call, access, offset, span);
    // Such reads may report more than they have read.
    Span used =
        access.writes()
            ? call.readable(span, MemoryAccess.HOST)
            : call.writable(
                span,
                MemoryAccess.HOST,
                access.where() == Binding.SHARED_POINTER || call.request() != 0 ? count : 0);
    long outcome =
        Binding.accessFile(
            access.writes(),
            access.where(),
            access.all(),
            offset,
            used.address(),
            count,
            call.typeForFile(span.type()),
            handle.value,
            call.request());
    Reference.reachabilityFence(span);
    call.checkOutcome(outcome);
    if (call.request() != 0) {
      if (!access.writes() && access.where() == Binding.SHARED_POINTER) {
        // Other ranks may get there first.
        call.expectFileData(used, span);
      } else if (!access.writes()) {
        call.deliver(used, span, 0, count);
      } else if (!access.all()) {
        call.expectWritten(span.dataBytes());
      }
      return count;
    }
    long done = Math.min(count, outcome / Math.max(1, span.type().dataBytes()));
    if (!access.writes()) {
      call.deliver(used, span, 0, done);
    } else if (outcome < span.dataBytes()) {
      throw new MpiException(
          session.explain("only %d of %d bytes were written".formatted(outcome, span.dataBytes())),
          ErrorClass.IO);
    }
    return done;
  }

  /**
   * ROMIO reports a full count for a collective, non-blocking or strided read past the file's end,
   * and leaves other data in the buffer. So such a read asks only for what is there.
   */
  private long countBeforeEnd(Call call, Access access, long offset, Span span) {
    boolean isPlain =
        !access.all()
            && call.request() == 0
            && !view.hasGaps()
            && span.dataBytes() == span.size() * span.type().extent();
    if (isPlain
        || span.dataBytes() == 0
        || (access.where() == Binding.SHARED_POINTER && access.all())) {
      return span.size();
    }
    long from =
        switch (access.where()) {
          case Binding.AT_OFFSET -> offset;
          case Binding.OWN_POINTER -> control(call, Binding.GET_POSITION, 0);
          default -> control(call, Binding.GET_SHARED_POSITION, 0);
        };
    long there = view.bytesWithin(control(call, Binding.GET_SIZE, 0)) - from;
    return Math.max(0, Math.min(span.size(), there / span.type().dataBytes()));
  }
}
