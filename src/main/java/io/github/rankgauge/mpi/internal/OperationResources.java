package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.memory.internal.DeviceBlock;
import io.github.rankgauge.memory.internal.Layout;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.memory.internal.StagingPool;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What MPI uses until an operation ends, and what must happen then. */
public class OperationResources {
  // An operation mostly has one or two buffers, and needs nothing else: the rest is made on
  // demand.
  private @Nullable Span first;
  private @Nullable Span second;

  /** Kept once made, so that a thread's next blocking call need not make them again. */
  private @Nullable Extras extras;

  private boolean usesExtras;

  private static final class Extras {
    final List<StagingPool.Block> stagingBlocks = new ArrayList<>();
    final List<Span> held = new ArrayList<>();
    final List<Span> morePinned = new ArrayList<>();
    final List<Runnable> onRelease = new ArrayList<>();
    final List<Object> kept = new ArrayList<>();
    final List<Runnable> before = new ArrayList<>();
    final List<Runnable> after = new ArrayList<>();

    void clear() {
      stagingBlocks.clear();
      held.clear();
      morePinned.clear();
      onRelease.clear();
      kept.clear();
      before.clear();
      after.clear();
    }
  }

  /** Whether {@link #finish} or {@link #release} has anything to do but unpin. */
  final boolean hasExtras() {
    return usesExtras;
  }

  final void pin(Span span, Session session) {
    span.pin(1, session.isConcurrent());
    if (first == null) {
      first = span;
    } else if (second == null) {
      second = span;
    } else {
      extras().morePinned.add(span);
    }
  }

  /** An off-heap span of the same type as the given one, and at least as large. */
  final Span stagingFor(Span span) {
    Span staging = takeStaging(span.layout(), span.covered(), span.device());
    return span.isSelection() ? staging.as(span.type(), span.size()) : staging;
  }

  final Span takeStaging(Layout layout, long size, @Nullable DeviceBlock device) {
    StagingPool.Block block = StagingPool.take(Span.bytesOf(layout, size), device);
    extras().stagingBlocks.add(block);
    return block.as(layout);
  }

  final void hold(Span span) {
    span.hold();
    extras().held.add(span);
  }

  final void keep(Object used) {
    extras().kept.add(used);
  }

  /** Runs now, and again whenever a persistent request starts. */
  final void beforehand(Runnable step) {
    step.run();
    extras().before.add(step);
  }

  final void afterwards(Runnable step) {
    extras().after.add(step);
  }

  final void onRelease(Runnable step) {
    extras().onRelease.add(step);
  }

  final void checkOpen(Call call) {
    if (first != null) {
      call.requireOpen(first);
    }
    if (second != null) {
      call.requireOpen(second);
    }
    for (int i = 0; usesExtras && i < extras().morePinned.size(); i++) {
      call.requireOpen(extras().morePinned.get(i));
    }
  }

  /** Prepares the buffers for a persistent request's next start. */
  final void renew(Session session) {
    if (usesExtras) {
      extras().before.forEach(Runnable::run);
    }
    changePins(1, session);
  }

  /** The operation has succeeded. */
  final void finish() {
    if (usesExtras) {
      extras().after.forEach(Runnable::run);
    }
  }

  final void changePins(int change, Session session) {
    if (first != null) {
      first.pin(change, session.isConcurrent());
    }
    if (second != null) {
      second.pin(change, session.isConcurrent());
    }
    for (int i = 0; usesExtras && i < extras().morePinned.size(); i++) {
      extras().morePinned.get(i).pin(change, session.isConcurrent());
    }
  }

  final void release() {
    if (usesExtras) {
      Extras used = extras();
      used.onRelease.forEach(Runnable::run);
      used.held.forEach(Span::release);
      used.stagingBlocks.forEach(StagingPool.Block::close);
      used.clear();
      usesExtras = false;
    }
  }

  private Extras extras() {
    if (extras == null) {
      extras = new Extras();
    }
    usesExtras = true;
    return extras;
  }
}
