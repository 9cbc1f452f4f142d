package io.github.rankgauge.report.html;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.analysis.RankMatrix;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PagePartsTest {
  private final Random random = new Random(22);

  @Test
  void aLogarithmicAxisCoversItsValuesWithEnoughTicks() {
    Axis axis = new Axis(Axis.Kind.LOGARITHMIC, Double::toString);
    for (int i = 0; i < 2000; i++) {
      double least = Math.pow(10, i % 2 == 0 ? random.nextInt(-9, 9) : random.nextDouble(-9, 9));
      double most = least * Math.pow(10, Math.pow(random.nextDouble(), 4) * 15);
      double[] ticks = axis.ticks(least, most);
      assertThat(ticks)
          .as("%s to %s", least, most)
          .hasSizeBetween(5, 14)
          .isSorted()
          .doesNotHaveDuplicates();
      assertThat(ticks[0]).isLessThanOrEqualTo(least * 1.000001);
      assertThat(ticks[ticks.length - 1]).isGreaterThanOrEqualTo(most / 1.000001);
    }
  }

  @Test
  void wrappingChangesNoText() {
    String[] letters = {
      "a", "b", "c", "_", "/", ".", "::", "<", "&", "\"", "\ud83d\ude00", "longer", "="
    };
    for (int i = 0; i < 2000; i++) {
      String text =
          random
              .ints(random.nextInt(80), 0, letters.length)
              .mapToObj(n -> letters[n])
              .collect(Collectors.joining());
      assertThat(Html.wrappable(text).replace("<wbr>", "")).isEqualTo(Html.escaped(text));
    }
    assertThat(Html.wrappable("LAMMPS_NS::CommBrick::reverse_comm"))
        .isEqualTo("LAMMPS_NS::<wbr>CommBrick::<wbr>reverse_comm");
  }

  @Test
  void aMatrixKeepsItsSumsWhenItJoinsRanks() {
    RankMatrix matrix = new RankMatrix();
    int[][] pairs =
        Stream.generate(() -> random.ints(2, 0, 3000).toArray())
            .limit(200_000)
            .toArray(int[][]::new);
    Arrays.stream(pairs).forEach(pair -> matrix.add(pair[0], pair[1], 2, 1));
    int block = matrix.block();
    Map<List<Integer>, Double> expected =
        Arrays.stream(pairs)
            .collect(
                Collectors.toMap(
                    pair -> List.of(pair[0] / block, pair[1] / block), pair -> 2.0, Double::sum));
    assertThat(block).isEqualTo(16);
    assertThat(
            matrix.cells().stream()
                .collect(
                    Collectors.toMap(
                        cell -> List.of(cell.from(), cell.to()), RankMatrix.Cell::amount)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "io.github.rankgauge.mpi.Comm.send, MPI_Send",
    "io.github.rankgauge.mpi.Comm.startSendSynchronous, MPI_Issend",
    "io.github.rankgauge.mpi.Comm.receiveObject, MPI_Recv",
    "io.github.rankgauge.mpi.Comm.sendReceive, MPI_Sendrecv",
    "io.github.rankgauge.mpi.Comm.prepareReceive, MPI_Recv_init",
    "io.github.rankgauge.mpi.Comm.tryMatchedProbe, MPI_Improbe",
    "io.github.rankgauge.mpi.Request.awaitAll, MPI_Waitall",
    "io.github.rankgauge.mpi.PersistentRequest.startAll, MPI_Startall",
    "io.github.rankgauge.mpi.MpiFile.startWriteAtAll, MPI_File_iwrite_at_all",
    "io.github.rankgauge.mpi.Window.fence, MPI_Win_fence",
    "io/github/rankgauge/collectives/Collectives.allGatherV, MPI_Allgatherv",
    "mpi.Comm.iSend, MPI_Isend",
    "mpi.Request.waitFor, MPI_Wait",
    "mpi.Intracomm.Reduce_scatter, MPI_Reduce_scatter",
    "io.github.rankgauge.mpi.Comm.rank,",
    "example.Mail.send,"
  })
  void aJavaFrameHasItsMpiFunction(String frame, String function) {
    assertThat(JavaMpiNames.of(frame)).isEqualTo(Optional.ofNullable(function));
  }
}
