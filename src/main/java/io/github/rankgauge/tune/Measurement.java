package io.github.rankgauge.tune;

import io.github.rankgauge.measure.JitCompiler;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.internal.CheckedCollective;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Measures one series. Collective over a communicator of its ranks. */
final class Measurement {
  private static final int COMPILING_BATCHES = 200;
  private static final int COMPILING_CALLS = 500;

  private final Comm comm;
  private final MeasurementSeries series;
  private final TuningPlan plan;
  private final OpenMpiTuned library;
  private final Set<String> wrong = new TreeSet<>();

  Measurement(Comm comm, MeasurementSeries series, TuningPlan plan, OpenMpiTuned library) {
    this.comm = comm;
    this.series = series;
    this.plan = plan;
    this.library = library;
  }

  Result run(boolean crowded) {
    long largest = Math.max(Double.BYTES, Collections.max(series.sizes()));
    long bytes = series.target().bufferBytes(series.ranks(), largest);
    try (Bytes send = Memory.host().bytes(bytes);
        Bytes receive = Memory.host().bytes(bytes)) {
      LongFunction<CheckedCollective> callOf =
          size -> new CheckedCollective(comm, series.target(), size, send, receive);
      List<Result.Point> first;
      try (CandidateRunner runner = new CandidateRunner(comm, series, library)) {
        compile(runner, callOf.apply(Double.BYTES), crowded ? 0 : COMPILING_BATCHES);
        first =
            series.sizes().stream()
                .map(size -> compareBothSides(runner, callOf.apply(size), size))
                .toList();
      }
      // Later, and on new communicators, so that neither a slow spell nor lucky memory counts
      // twice.
      List<Result.Point> confirmed = new ArrayList<>();
      try (CandidateRunner runner = new CandidateRunner(comm, series, library)) {
        JitCompiler.await();
        for (int i = 0; i < first.size(); i++) {
          CandidateComparison comparison =
              new CandidateComparison(
                  runner.clock(callOf.apply(series.sizes().get(i))), plan.iterations());
          confirmed.add(
              new Result.Point(
                  confirm(comparison, first.get(i).ours()),
                  confirm(comparison, first.get(i).library())));
        }
      }
      int ranksPerNode = Tuner.ranksPerNode(comm.nodes());
      return new Result(series, ranksPerNode, confirmed, List.copyOf(wrong));
    }
  }

  private void compile(CandidateRunner runner, CheckedCollective collective, int batches) {
    CandidateComparison.Clock clock = runner.clock(collective);
    List<Candidate> ours = runner.ours(Double.BYTES);
    for (int batch = 0; batch < batches && !ours.isEmpty(); batch++) {
      Candidate candidate = ours.get(batch % ours.size());
      // Across a network, that many calls would take long, and the JIT matters little.
      if (clock.time(candidate, 2) < 20e-6) {
        clock.time(candidate, COMPILING_CALLS);
      }
    }
    JitCompiler.await();
  }

  private Result.Point compareBothSides(
      CandidateRunner runner, CheckedCollective collective, long size) {
    collective.prepare();
    return new Result.Point(
        compare(runner, collective, size, runner.ours(size)),
        compare(runner, collective, size, library.candidates(series)));
  }

  private Result.Ranking compare(
      CandidateRunner runner, CheckedCollective collective, long size, List<Candidate> all) {
    List<Candidate> right = new ArrayList<>();
    for (Candidate candidate : all) {
      boolean fails = plan.diagnostics() && !runner.isRight(candidate, collective);
      if (fails) {
        String owner = candidate.ours() ? "Rankgauge's " : "the library's ";
        wrong.add(owner + candidate + " at " + size + " bytes");
      }
      // The default stays even if wrong: it is the baseline of the others.
      if (!fails || right.isEmpty()) {
        right.add(candidate);
      }
    }
    return right.isEmpty()
        ? Result.Ranking.NONE
        : new Result.Ranking(
            new CandidateComparison(runner.clock(collective), plan.iterations())
                .run(right, this::isSafe),
            List.of());
  }

  private Result.Ranking confirm(CandidateComparison comparison, Result.Ranking ranking) {
    List<Result.Win> wins =
        Stream.<Predicate<Candidate>>of(any -> true, this::isSafe)
            .flatMap(allowed -> CandidateComparison.challenger(ranking.timings(), allowed).stream())
            .distinct()
            .flatMap(
                challenger ->
                    comparison.confirm(challenger, ranking.timings().get(0).candidate()).stream())
            .toList();
    return new Result.Ranking(ranking.timings(), wins);
  }

  private boolean isSafe(Candidate candidate) {
    return candidate.ours()
        || candidate.id() == 0
        || CollectiveFacts.condition(series.target(), candidate.id()).isEmpty();
  }
}
