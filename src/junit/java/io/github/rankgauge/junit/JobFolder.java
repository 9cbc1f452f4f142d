package io.github.rankgauge.junit;

import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The files through which a test's JVM and its ranks talk. */
record JobFolder(Path path) {
  /**
   * How the test has ended on one rank.
   *
   * @param isAborted whether the failure is an assumption that does not hold
   */
  record Result(int rank, long endedAt, @Nullable RankFailure failure, boolean isAborted)
      implements Serializable {}

  Path properties() {
    return path.resolve("properties");
  }

  /** It exists once MPI has started. */
  Path started() {
    return path.resolve("started");
  }

  /** The probe's folder. */
  Path run() {
    return path.resolve("run");
  }

  void write(Result result) throws IOException {
    Path partial = path.resolve("partial-" + result.rank());
    try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(partial))) {
      out.writeObject(result);
    }
    Files.move(partial, resultOf(result.rank()), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Those that are there, the earliest first. */
  @SuppressWarnings("BanSerializableRead")
  List<Result> results(int ranks) throws IOException, ClassNotFoundException {
    List<Result> results = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      if (Files.exists(resultOf(rank))) {
        try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(resultOf(rank)))) {
          // The JVM's filter is for the program's messages, and would refuse this class.
          in.setObjectInputFilter(info -> ObjectInputFilter.Status.ALLOWED);
          results.add((Result) in.readObject());
        }
      }
    }
    results.sort(Comparator.comparingLong(Result::endedAt));
    return results;
  }

  private Path resultOf(int rank) {
    return path.resolve("result-" + rank);
  }
}
