package io.github.rankgauge.tune;

import io.github.rankgauge.collectives.Algorithm;
import io.github.rankgauge.collectives.Choice;
import io.github.rankgauge.collectives.Collectives;
import io.github.rankgauge.collectives.Operation;
import io.github.rankgauge.collectives.internal.CollectivesLoop;
import io.github.rankgauge.measure.BatchTimer;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.mpi.internal.CheckedCollective;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongConsumer;

/** The communicators on which a series' candidates run. All methods are collective. */
final class CandidateRunner implements AutoCloseable {
  private final Comm comm;
  private final MeasurementSeries series;
  private final OpenMpiTuned library;
  private final Collectives fast;
  private final Map<Candidate, Comm> communicators = new LinkedHashMap<>();

  CandidateRunner(Comm comm, MeasurementSeries series, OpenMpiTuned library) {
    this.comm = comm;
    this.series = series;
    this.library = library;
    fast = Collectives.on(comm);
    library
        .candidates(series)
        .forEach(
            any -> communicators.put(any, library.communicatorFor(comm, series.target(), any)));
  }

  /** Those of {@code Collectives}, the built-in choice first. */
  List<Candidate> ours(long bytes) {
    Operation operation = CollectiveFacts.operation(series.target()).orElse(null);
    if (operation == null) {
      return List.of();
    }
    Choice builtIn = fast.explain(operation, bytes).choice();
    List<Algorithm> usable = fast.algorithms(operation);
    List<Choice> choices = new ArrayList<>(List.of(builtIn));
    usable.stream()
        .filter(any -> any != Algorithm.TWO_LEVEL || !usable.contains(Algorithm.SHARED))
        .forEach(any -> choices.add(Choice.of(any)));
    int segment = 64 << 10;
    if (operation == Operation.ALLGATHERV && series.ranks() > 2 && bytes > segment) {
      choices.add(Choice.of(Algorithm.RING).withSegmentSize(segment));
      choices.add(Choice.of(Algorithm.DEFAULT).withSegmentSize(segment).withChainFanout(1));
    }
    return choices.stream().distinct().map(Candidate::of).toList();
  }

  /** Makes a candidate's call so many times. */
  LongConsumer loop(Candidate candidate, CheckedCollective collective) {
    if (candidate.ours()) {
      return CollectivesLoop.of(
          fast,
          CollectiveFacts.operation(series.target()).orElseThrow(),
          candidate.choice(),
          collective,
          series.ranks());
    }
    Comm own = Objects.requireNonNull(communicators.get(candidate));
    return times -> library.run(collective, series.target(), candidate, own, times);
  }

  CandidateComparison.Clock clock(CheckedCollective collective) {
    return clock(comm, candidate -> loop(candidate, collective));
  }

  static CandidateComparison.Clock clock(Comm comm, Function<Candidate, LongConsumer> loopOf) {
    Map<Candidate, LongConsumer> loops = new HashMap<>();
    return (candidate, calls) -> {
      LongConsumer loop = loops.computeIfAbsent(candidate, loopOf);
      comm.barrier();
      return comm.allReduce(BatchTimer.secondsEach(loop, calls), Op.MAX);
    };
  }

  boolean isRight(Candidate candidate, CheckedCollective collective) {
    collective.prepare();
    loop(candidate, collective).accept(1);
    return comm.allReduce(collective.isRight() ? 1 : 0, Op.MIN) == 1;
  }

  @Override
  public void close() {
    communicators.values().forEach(Comm::close);
    fast.close();
  }
}
