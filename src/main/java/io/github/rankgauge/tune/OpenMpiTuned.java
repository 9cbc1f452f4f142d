package io.github.rankgauge.tune;

import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.CheckedCollective;
import io.github.rankgauge.mpi.internal.CollectiveKind;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.NativeLibraries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reaches the algorithms of Open MPI's tuned component within one launch. */
public final class OpenMpiTuned {
  static final String SWITCH = "OMPI_MCA_coll_tuned_use_dynamic_rules";
  static final String FILE = "OMPI_MCA_coll_tuned_dynamic_rules_filename";

  /**
   * Allgatherv's variable cannot be written. But its rules go by the size of the send type, even in
   * place, where nothing else looks at that type. So scratch rules give algorithm n to the sizes
   * from n times this on, which no real call reaches, and a made-up type picks one.
   */
  private static final long SIZES_OF_ALGORITHM = 1L << 30;

  private static final int MOST_ALLGATHERVS = 12;
  private static final int SEGMENT_BYTES = 64 << 10;
  private static final int CHAINS = 4;

  private final Map<CollectiveKind, List<Candidate>> algorithms =
      new EnumMap<>(CollectiveKind.class);
  private final Map<Long, Long> types = new HashMap<>();
  private final Optional<String> obstacle;
  private final boolean withoutHan;

  /** After MPI's start, on a job of so many nodes. */
  OpenMpiTuned(String library, int nodes) {
    if (!library.startsWith("Open MPI")) {
      obstacle = Optional.of("only Open MPI lets its algorithms be chosen, and this is " + library);
      withoutHan = false;
      return;
    }
    // MPI_T opens every component, and some take over the JVM's signals.
    Boot.saveSignalHandlers();
    int tuned = Binding.readVariable("coll_tuned_priority");
    Boot.restoreSignalHandlers();
    boolean hanFirst = nodes > 1 && Binding.readVariable("coll_han_priority") > tuned;
    withoutHan = nodes > 1 && !hanFirst && !library.startsWith("Open MPI v4");
    if (tuned <= 0) {
      obstacle = Optional.of("Open MPI's tuned component is switched off");
    } else if (hanFirst) {
      obstacle =
          Optional.of(
              "across nodes Open MPI prefers han, which ignores the rules; OMPI_MCA_coll_han_priority=0 turns that off");
    } else {
      obstacle = Optional.empty();
      Arrays.stream(CollectiveKind.values())
          .forEach(target -> algorithms.put(target, list(target)));
    }
  }

  /** Must come before MPI's start. Returns a scratch file, which may go once MPI runs. */
  public static Path prepare() throws IOException {
    StringBuilder rules =
        new StringBuilder(
            "1\n" + CollectiveFacts.openMpiId(CollectiveKind.ALLGATHERV) + "\n1\n1\n");
    rules.append(MOST_ALLGATHERVS + 1).append('\n');
    for (int id = 0; id <= MOST_ALLGATHERVS; id++) {
      rules.append(id * SIZES_OF_ALGORITHM).append(' ').append(id).append(" 0 0\n");
    }
    Path file = Files.writeString(Files.createTempFile("rankgauge", ".rules"), rules);
    NativeLibraries.loadCore();
    Boot.setEnvironment(SWITCH, "1", true);
    Boot.setEnvironment(FILE, file.toString(), true);
    return file;
  }

  /** Why only the library's default can be timed. */
  Optional<String> obstacle() {
    return obstacle;
  }

  /** Whether the rules hold only while han stays off. */
  boolean needsHanOff() {
    return withoutHan;
  }

  /** The default first. */
  List<Candidate> candidates(MeasurementSeries series) {
    return Stream.concat(
            Stream.of(Candidate.LIBRARY_DEFAULT),
            algorithms.getOrDefault(series.target(), List.of()).stream()
                .filter(any -> series.ranks() == 2 || !any.name().equals("two_proc")))
        .toList();
  }

  /** Collective. A communicator keeps the algorithm that was set when it was made. */
  Comm communicatorFor(Comm parent, CollectiveKind target, Candidate candidate) {
    boolean forces =
        target != CollectiveKind.ALLGATHERV
            && !algorithms.getOrDefault(target, List.of()).isEmpty();
    if (forces) {
      force(target, candidate);
    }
    Comm made = parent.duplicate();
    if (forces) {
      force(target, Candidate.LIBRARY_DEFAULT);
    }
    return made;
  }

  /** Runs a checked collective from C, on the candidate's communicator. */
  void run(
      CheckedCollective collective,
      CollectiveKind target,
      Candidate candidate,
      Comm comm,
      long times) {
    Communicator core = Communicator.of(comm);
    boolean selectsByType = target == CollectiveKind.ALLGATHERV && obstacle.isEmpty();
    collective.runInC(
        core, selectsByType ? typeOf(core, candidate.id(), collective.count()) : 0, times);
  }

  private long typeOf(Communicator comm, int id, long count) {
    long bytes = Math.max(1, (id * SIZES_OF_ALGORITHM + count - 1) / count);
    return types.computeIfAbsent(
        bytes,
        wanted -> {
          int unit = wanted > Integer.MAX_VALUE ? Long.BYTES : 1;
          int length = (int) ((wanted + unit - 1) / unit);
          long element = Binding.predefinedType(unit == 1 ? Binding.TYPE_BYTE : Binding.TYPE_LONG);
          try (Call call = comm.call()) {
            call.check(
                Binding.createType(
                    1,
                    new int[] {length},
                    new long[1],
                    new long[] {element},
                    1,
                    0,
                    (long) length * unit,
                    call.out()));
            return call.word(0);
          }
        });
  }

  private static List<Candidate> list(CollectiveKind target) {
    List<Candidate> all = new ArrayList<>();
    for (String line : Binding.variableChoices(variable(target)).lines().toList()) {
      String[] parts = line.split(" ", 2);
      int id = Integer.parseInt(parts[0]);
      int segment = parts[1].matches("chain|pipeline|segmented_ring") ? SEGMENT_BYTES : 0;
      if (id > 0 && (target != CollectiveKind.ALLGATHERV || id <= MOST_ALLGATHERVS)) {
        all.add(new Candidate(false, id, parts[1], segment, parts[1].equals("chain") ? CHAINS : 0));
      }
    }
    return all;
  }

  private static void force(CollectiveKind target, Candidate candidate) {
    if (!Binding.writeVariable(variable(target), candidate.id())) {
      throw new IllegalStateException("Open MPI refuses to set " + variable(target));
    }
    // Not every collective has these. A rule's one fan-out stands for both.
    Binding.writeVariable(variable(target) + "_segmentsize", candidate.segmentSize());
    Binding.writeVariable(variable(target) + "_chain_fanout", candidate.fanout());
    Binding.writeVariable(variable(target) + "_tree_fanout", candidate.fanout());
  }

  private static String variable(CollectiveKind target) {
    return "coll_tuned_" + target.mpiName() + "_algorithm";
  }
}
