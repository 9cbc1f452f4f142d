package io.github.rankgauge.analysis;

import static io.github.rankgauge.analysis.Evidence.joined;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.run.FileUse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Words the finding {@code file-io}, by how the costliest file is used. */
final class FileCauses {
  /** What stdio gathers before it writes. */
  private static final long SMALLEST_GOOD_ACCESS = 4096;

  private static final long MANY = 500;
  private static final int PATH_WIDTH = 50;

  private final AnalysisScope scope;
  private final List<FileUse> files;
  private final List<String> faults = new ArrayList<>();
  private final List<String> remedies = new ArrayList<>();

  private FileCauses(AnalysisScope scope) {
    this.scope = scope;
    // Files are not counted by region.
    files = scope.isWholeRun() ? scope.run().files() : List.of();
  }

  /** {@code wait} is the call in which ranks wait for one that accesses files. */
  static Cause of(AnalysisScope scope, Optional<CallTime> wait, Optional<CallTime> inMpi) {
    FileCauses causes = new FileCauses(scope);
    String effect =
        inMpi.map(call -> "most is in " + CallWords.placeOf(call)).orElse("ranks access files");
    Optional<FileUse> costliest = causes.files.stream().findFirst();
    if (costliest.isPresent()) {
      effect = causes.judge(costliest.get());
    }
    Cause cause =
        new Cause(
            "file-io",
            "File I/O",
            effect + wait.map(call -> ", and " + CallWords.waitOf(call)).orElse(""),
            joined(causes.faults.toArray(String[]::new)),
            causes.remedies.isEmpty()
                ? "Read and write less or less often, or use a faster file system."
                : joined(causes.remedies.toArray(String[]::new)));
    return costliest
        .map(file -> cause.by(file.ranks()))
        .orElse(cause)
        .at(wait.or(() -> inMpi), scope.isWholeRun());
  }

  private String judge(FileUse file) {
    boolean writes = file.writtenBytes() >= file.readBytes();
    String kind = writes ? "write" : "read";
    long calls = writes ? file.writes() : file.reads();
    double bytes = (double) Math.max(file.writtenBytes(), file.readBytes());
    if (file.syncs() > 0 && 2 * file.syncTime() > file.time()) {
      add(
          Units.format(
              "Most of the time is in %s, for %s%s.",
              Units.count(file.syncs(), "sync"),
              Units.count(file.writes(), "write"),
              2 * file.syncs() > file.writes() && file.syncs() > 2 * file.opens()
                  ? ": a sync after each"
                  : ""),
          "Sync once, where the data must be safe.");
    } else if (sumOf(FileUse::opens) >= MANY && sumOf(FileUse::opens) * 4 > sumOf(FileUse::calls)) {
      add(
          Units.format(
              "The job opens files %,d times, and uses each only briefly.", sumOf(FileUse::opens)),
          "Keep the files open, or put many into one.");
    } else if (calls >= MANY && bytes < (double) (SMALLEST_GOOD_ACCESS * calls)) {
      add(
          "Its %s are tiny: %s each."
              .formatted(Units.count(calls, kind), Units.bytes(bytes / (double) calls)),
          "Gather the tiny " + kind + "s into ones of a MiB or more, and do not flush after each.");
    }
    long elsewhere =
        files.stream()
            .filter(other -> !other.ranks().toString().equals(file.ranks().toString()))
            .mapToLong(FileUse::time)
            .sum();
    if (file.ranks().size() == 1 && scope.ranks() > 1 && elsewhere < sumOf(FileUse::time) / 10) {
      add(
          "One rank " + kind + "s for all.",
          "Let every rank " + kind + " its own part, as with MPI-IO or parallel HDF5.");
    }
    return "%s %s%s %s %s %s"
        .formatted(
            CallWords.named(file.ranks()),
            kind,
            file.ranks().size() == 1 ? "s" : "",
            Units.bytes(bytes),
            writes ? "to" : "from",
            Printable.shortened(file.path(), PATH_WIDTH));
  }

  private long sumOf(ToLongFunction<FileUse> part) {
    return files.stream().mapToLong(part).sum();
  }

  private void add(String fault, String remedy) {
    faults.add(fault);
    remedies.add(remedy);
  }
}
