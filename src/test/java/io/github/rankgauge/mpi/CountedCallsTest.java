package io.github.rankgauge.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.QuickCases;
import io.github.rankgauge.testing.Scenarios;
import io.github.rankgauge.testing.Site;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CountedCallsTest {
  @TempDir Path folder;

  @QuickCases(1)
  @ParameterizedTest
  @MethodSource("programs")
  void aReportHasEveryKindOfCall(Class<?> program, int ranks, String functions) throws Exception {
    Scenarios.check(
        program,
        Job.in(folder, Job.measured("out"), Job.mpirun(ranks), Scenarios.command(program)));
    String report = Job.report(folder.resolve("out")).toString();
    assertThat(functions.split(" "))
        .allSatisfy(function -> assertThat(report).contains("\"MPI_" + function + "\""));
  }

  static Stream<Object[]> programs() {
    return Stream.of(
        new Object[] {
          MpiFileTest.class, 2, "File_open File_set_view File_write_at_all File_read_ordered"
        },
        new Object[] {
          WindowEpochsTest.class, 2, "Win_post Win_create_dynamic Rget_accumulate Win_flush_local"
        },
        new Object[] {InterCommTest.class, 3, "Intercomm_merge Comm_idup Comm_create_group Mrecv"},
        new Object[] {SendModesTest.class, 2, "Bsend Irsend Pack Reduce_local"},
        new Object[] {CollectiveFormsTest.class, 3, "Alltoallw Ineighbor_alltoallw"});
  }

  /** The binding looks these up by name, so the probe must be what it finds. */
  @Tag("full")
  @Test
  void andThoseOfMpi4() throws Exception {
    for (Class<?> program : List.of(CollectiveFormsTest.class, SendModesTest.class)) {
      int ranks = program == SendModesTest.class ? 2 : 3;
      Scenarios.check(
          program,
          Job.in(
              folder,
              Job.measured("out" + ranks),
              Site.MPICH_4.launch(ranks),
              Scenarios.command(program)));
      assertThat(Job.report(folder.resolve("out" + ranks)).toString())
          .contains(ranks == 2 ? "\"MPI_Pready_range\"" : "\"MPI_Allreduce_init\"");
    }
  }
}
