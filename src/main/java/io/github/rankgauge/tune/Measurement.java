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
  private final Experiment series;
  private final TuningPlan request;
  private final OpenMpiTuned library;
  private final Set<String> wrong = new TreeSet<>();

  Measurement(Comm comm, Experiment series, TuningPlan request, OpenMpiTuned library) {
    this.comm = comm;
    this.series = series;
    this.request = request;
    this.library = library;
  }

  Result run(boolean crowded) {
    long largest = Math.max(Double.BYTES, Collections.max(series.sizes()));
    long bytes = series.target().bufferBytes(series.ranks(), largest);
    try (Bytes send = Memory.host().bytes(bytes);
        Bytes receive = Memory.host().bytes(bytes)) {
      LongFunction<CheckedCollective> trialOf =
          size -> new CheckedCollective(comm, series.target(), size, send, receive);
      List<Result.Point> first;
      try (CandidateRunner track = new CandidateRunner(comm, series, library)) {
        compile(track, trialOf.apply(Double.BYTES), crowded ? 0 : COMPILING_BATCHES);
        first =
            series.sizes().stream()
                .map(size -> compareBothSides(track, trialOf.apply(size), size))
                .toList();
      }
      // Later, and on new communicators, so that neither a slow spell nor lucky memory counts
      // twice.
      List<Result.Point> confirmed = new ArrayList<>();
      try (CandidateRunner track = new CandidateRunner(comm, series, library)) {
        JitCompiler.await();
        for (int i = 0; i < first.size(); i++) {
          CandidateComparison race =
              new CandidateComparison(
                  track.clock(trialOf.apply(series.sizes().get(i))), request.iterations());
          confirmed.add(
              new Result.Point(
                  confirm(race, first.get(i).ours()), confirm(race, first.get(i).library())));
        }
      }
      int ranksPerNode = Tuner.ranksPerNode(comm.nodes());
      return new Result(series, ranksPerNode, confirmed, List.copyOf(wrong));
    }
  }

  private void compile(CandidateRunner track, CheckedCollective trial, int batches) {
    CandidateComparison.Clock clock = track.clock(trial);
    List<Candidate> ours = track.ours(Double.BYTES);
    for (int batch = 0; batch < batches && !ours.isEmpty(); batch++) {
      Candidate candidate = ours.get(batch % ours.size());
      // Across a network, that many calls would take long, and the JIT matters little.
      if (clock.time(candidate, 2) < 20e-6) {
        clock.time(candidate, COMPILING_CALLS);
      }
    }
    JitCompiler.await();
  }

  private Result.Point compareBothSides(CandidateRunner track, CheckedCollective trial, long size) {
    trial.prepare();
    return new Result.Point(
        compare(track, trial, size, track.ours(size)),
        compare(track, trial, size, library.candidates(series)));
  }

  private Result.Field compare(
      CandidateRunner track, CheckedCollective trial, long size, List<Candidate> all) {
    List<Candidate> right = new ArrayList<>();
    for (Candidate candidate : all) {
      boolean fails = request.diagnostics() && !track.isRight(candidate, trial);
      if (fails) {
        String owner = candidate.ours() ? "Rankgauge's " : "the library's ";
        wrong.add(owner + candidate + " at " + size + " bytes");
      }
      // The default stays, as what the others are held against.
      if (!fails || right.isEmpty()) {
        right.add(candidate);
      }
    }
    return right.isEmpty()
        ? Result.Field.NONE
        : new Result.Field(
            new CandidateComparison(track.clock(trial), request.iterations())
                .run(right, this::isSafe),
            List.of());
  }

  private Result.Field confirm(CandidateComparison race, Result.Field field) {
    List<Result.Win> wins =
        Stream.<Predicate<Candidate>>of(any -> true, this::isSafe)
            .flatMap(allowed -> CandidateComparison.challenger(field.timings(), allowed).stream())
            .distinct()
            .flatMap(
                challenger -> race.confirm(challenger, field.timings().get(0).candidate()).stream())
            .toList();
    return new Result.Field(field.timings(), wins);
  }

  private boolean isSafe(Candidate candidate) {
    return candidate.ours()
        || candidate.id() == 0
        || CollectiveFacts.condition(series.target(), candidate.id()).isEmpty();
  }
}
