package io.github.rankgauge.analysis;

import static io.github.rankgauge.analysis.GeneratedPlaces.call;
import static io.github.rankgauge.analysis.GeneratedPlaces.held;
import static io.github.rankgauge.analysis.GeneratedPlaces.operation;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rankgauge.report.text.StatusText;
import io.github.rankgauge.run.io.WatchedJob;
import io.github.rankgauge.storage.UnreadableFileException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerdictTest {
  @TempDir Path folder;

  /** Blocking sends and receives on two tags, in which no message is buffered. */
  private static final class Simulation {
    private final int size;
    private final List<List<int[]>> programs = new ArrayList<>();
    private final int[] next;

    /** A right program; or with a fault, one that lacks a call or has two of them swapped. */
    Simulation(Random random) {
      size = 2 + random.nextInt(4);
      next = new int[size];
      IntStream.range(0, size).forEach(rank -> programs.add(new ArrayList<>()));
      for (int message = 0; message < 12; message++) {
        int from = random.nextInt(size);
        int to = (from + 1 + random.nextInt(size - 1)) % size;
        int tag = random.nextInt(2);
        programs.get(from).add(new int[] {1, to, tag});
        programs.get(to).add(new int[] {0, from, tag});
      }
      List<int[]> faulty = programs.get(random.nextInt(size));
      if (random.nextBoolean() && faulty.size() > 1) {
        int[] moved = faulty.remove(random.nextInt(faulty.size()));
        faulty.addAll(
            random.nextInt(faulty.size()), random.nextBoolean() ? List.of(moved) : List.of());
      }
    }

    /** Completes one transfer, if one can be. */
    boolean step(Random random) {
      int start = random.nextInt(size);
      for (int i = 0; i < size; i++) {
        int rank = (start + i) % size;
        int[] own = current(rank);
        int[] other = own == null ? null : current(own[1]);
        if (other != null && other[0] != own[0] && other[1] == rank && other[2] == own[2]) {
          next[rank]++;
          next[own[1]]++;
          return true;
        }
      }
      return false;
    }

    int[] current(int rank) {
      return next[rank] < programs.get(rank).size() ? programs.get(rank).get(next[rank]) : null;
    }

    boolean isDone() {
      return IntStream.range(0, size).allMatch(rank -> current(rank) == null);
    }

    Map<String, Object> placeOf(int rank) {
      List<int[]> begun =
          programs.get(rank).subList(0, Math.min(next[rank] + 1, programs.get(rank).size()));
      List<Integer> channels = new ArrayList<>();
      int ordinal = 0;
      for (List<Integer> key : begun.stream().map(Simulation::keyOf).distinct().toList()) {
        int count = (int) begun.stream().map(Simulation::keyOf).filter(key::equals).count();
        channels.addAll(List.of(0, key.get(0), key.get(1), key.get(2), 0, count, 0, 0));
        ordinal = key.equals(keyOf(begun.get(begun.size() - 1))) ? count : ordinal;
      }
      int[] own = current(rank);
      if (own == null) {
        Map<String, Object> place = held(rank, size, 0, channels);
        place.put("activity", "finalizing");
        return place;
      }
      Object message = operation(own[0] == 1 ? "send" : "receive", own[1], own[2], ordinal);
      return held(rank, size, 0, channels, call("MPI_Call", 1, false, List.of(message)));
    }

    private static List<Integer> keyOf(int[] call) {
      return List.of(call[0], call[1], call[2]);
    }
  }

  /** Each rank is read at a moment of its own, as nodes are. */
  @Test
  void aJobIsDeadlockedIfAndOnlyIfItCannotEnd() throws Exception {
    Random random = new Random(18);
    int deadlocks = 0;
    for (int trial = 0; trial < 400; trial++) {
      Simulation job = new Simulation(random);
      List<List<Map<String, Object>>> moments = new ArrayList<>();
      do {
        moments.add(IntStream.range(0, job.size).mapToObj(job::placeOf).toList());
      } while (job.step(random));
      GeneratedPlaces.write(folder, job.size, moments.get(moments.size() - 1)::get);
      assertThat(isDeadlocked()).as("trial %s at its end", trial).isEqualTo(!job.isDone());
      deadlocks += job.isDone() ? 0 : 1;
      for (int mixture = 0; mixture < 5 && job.isDone(); mixture++) {
        GeneratedPlaces.write(
            folder, job.size, rank -> moments.get(random.nextInt(moments.size())).get(rank));
        assertThat(isDeadlocked()).as("trial %s", trial).isFalse();
      }
    }
    assertThat(deadlocks).isBetween(80, 200);
  }

  @Test
  void aLargeJobFitsOnAScreen() throws Exception {
    GeneratedPlaces.haloWithLateBarrier(folder, 20_000);
    JobStatus status = JobStatus.of(folder);
    assertThat(status.state()).isEqualTo("deadlocked");
    assertThat(status.verdict().groups().get(0).ranks()).isEqualTo("7");
    assertThat(status.verdict().suspects()).isEqualTo("7");
    assertThat(status.verdict().message()).contains("rank 7", "MPI_Barrier at solve.c:90");
    assertThat(StatusText.of(status).lines())
        .hasSizeLessThan(30)
        .allMatch(line -> line.length() <= 80);
  }

  @Test
  void anyNumberInAFileGivesAVerdictOrAnErrorThatNamesTheFile() throws Exception {
    GeneratedPlaces.haloWithLateBarrier(folder, 9);
    Path file = folder.resolve("snapshot-abc-0.places");
    String text = Files.readString(file);
    List<MatchResult> numbers =
        Pattern.compile("(?<=[:,\\[])-?\\d+").matcher(text).results().toList();
    List<String> wrong =
        List.of("-1", "0", "1", "9", "2147483648", "-9223372036854775808", "\"x\"");
    Random random = new Random(18);
    int refused = 0;
    for (int trial = 0; trial < 1500; trial++) {
      MatchResult number = numbers.get(random.nextInt(numbers.size()));
      Files.writeString(
          file,
          text.substring(0, number.start())
              + wrong.get(random.nextInt(wrong.size()))
              + text.substring(number.end()));
      try {
        assertThat(WatchedJob.in(folder, "").get(0).verdict().groups()).isNotEmpty();
      } catch (UnreadableFileException damaged) {
        assertThat(damaged).hasMessageStartingWith(file.toString());
        refused++;
      }
    }
    assertThat(refused).isBetween(100, 1000);
    Files.writeString(file, "\uFEFF" + text.replace(",", ",\r\n\t"));
    assertThat(isDeadlocked()).isTrue();
    Files.writeString(file, "{\"other\":" + "[".repeat(1_000_000));
    assertThatThrownBy(this::isDeadlocked).hasMessageContaining("is damaged");
    Files.writeString(file, text.replace("\"formatVersion\":1", "\"formatVersion\":2"));
    assertThatThrownBy(this::isDeadlocked).hasMessageContaining("upgrade");
  }

  private boolean isDeadlocked() throws Exception {
    return JobStatus.of(folder).state().equals("deadlocked");
  }
}
