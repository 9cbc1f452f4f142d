package io.github.rankgauge.analysis;

import static io.github.rankgauge.analysis.HungJobs.STOPPING;
import static io.github.rankgauge.analysis.HungJobs.assertVerdict;
import static io.github.rankgauge.analysis.HungJobs.casesFor;
import static io.github.rankgauge.analysis.HungJobs.deadlockOf;
import static io.github.rankgauge.analysis.HungJobs.job;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.programs.Hangs;
import io.github.rankgauge.run.Verdict;
import io.github.rankgauge.testing.AtOnce;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class DeadlocksTest {
  static final String C = "c/hangs.c";
  static final String PYTHON = "python/hangs.py";
  static final String JAVA = "java/io/github/rankgauge/programs/Hangs.java";

  private static final String FORTRAN = "fortran/hangs.F90";

  /**
   * The case, a part of the message, and what assertVerdict takes. The first runs on every MPI, so
   * it has no large send, which Intel MPI may buffer.
   */
  private static final List<String> CASES =
      """
      finalized: for rank 1, which has called MPI_Finalize: finalized | 1 | 1 MPI_Finalize @finalize 0,2 | 0,2 MPI_Barrier @barrier 1
      halo: for tag 3 from rank 1, which is sending it tag 9: tag | 1-2 | 0 MPI_Finalize @finalize 1-2 | 1 MPI_Waitall @exchange 2 | 2 MPI_Waitall @exchange 1
      many-types: for tag 3 from rank 1: tag | 1-2 | 0 MPI_Finalize @finalize 1-2 | 1 MPI_Waitall @exchange 2 | 2 MPI_Waitall @exchange 1
      receives: for rank 2, which waits in MPI_Recv: receive-cycle | 0-2 | 0-2 MPI_Recv @receive 0-2
      sends: for rank 1, which waits in MPI_Send: send-cycle | 0-2 | 0-2 MPI_Send @send 0-2
      root: Rank 1 calls MPI_Bcast with root 0: root | 1 | 0-2 MPI_Bcast @root 0-2
      collective: Rank 1 calls MPI_Allreduce: collective | 1 | 1 MPI_Allreduce @allreduce 0,2 | 0,2 MPI_Bcast @bcast 1
      joined-thread: for rank 2: receive-cycle | 0-2 | 0-2 MPI_Recv @receive 0-2
      wildcards: for any rank: receive-cycle | 0-2 | 0-2 MPI_Recv @receive 0-2
      intercomm: for rank 1, which: receive-cycle | 0-1 | 0-2 MPI_Recv @receive 0-1
      small-tag: for tag 7 from rank 1, which has sent it tag 8: tag | 0-1 | 0 MPI_Recv @receive 1 | 1-2 MPI_Finalize @finalize 0
      communicator: is sending that in the communicator 'other': communicator | 0-1 | 0 MPI_Recv @receive 1 | 1 MPI_Send @send 0 | 2 MPI_Finalize @finalize 0-1
      step-tags: for tag 3 from rank 1: tag | 1-2 | 0 MPI_Finalize @finalize 1-2 | 1 MPI_Waitall @exchange 2 | 2 MPI_Waitall @exchange 1
      mixed: for rank 1, which waits in MPI_Recv: cycle | 0-1 | 1 MPI_Recv @receive 0 | 0,2 MPI_Barrier @barrier 1
      """
          .lines()
          .toList();

  @TempDir Path root;

  static Path compile(Site site, Path root) throws Exception {
    Path folder = Files.createDirectories(root.resolve(site.name()));
    return site.compile(folder, "hangs", "-g", "-O0", "-pthread");
  }

  static List<String> python(String name) {
    return Job.words("/usr/bin/python3", Job.PROJECT.resolve("src/test/" + PYTHON), name);
  }

  @TestFactory
  List<DynamicTest> inC() throws Exception {
    AtOnce all = new AtOnce(root, 5);
    for (Site site : Site.all()) {
      Path program = compile(site, root);
      for (String line : casesFor(site, CASES, 8)) {
        all.add(
            site + " " + line.split(":")[0],
            folder -> check(folder, line, Job.words(STOPPING, site.launch(3), program)));
      }
    }
    Path program = root.resolve("OPEN_MPI_4/hangs");
    // Unlike srun, mpirun ends a job of which a rank has exited.
    List<String> lenient = Site.OPEN_MPI_4.launch(3, "--mca", "orte_allowed_exit_without_sync", 1);
    String exited =
        "exited: rank 1, which has exited: exited | 1 | 1 exited | 0,2 MPI_Recv @receive 1";
    all.add("exited", folder -> check(folder, exited, Job.words(STOPPING, lenient, program)));
    all.add(
        "two nodes", folder -> check(folder, CASES.get(1), onTwoNodes(Site.OPEN_MPI_4, program)));
    return all.tests();
  }

  @Tag("full")
  @TestFactory
  List<DynamicTest> everyKindOnTwoNodes() throws Exception {
    AtOnce all = new AtOnce(root, 3);
    for (Site site : List.of(Site.OPEN_MPI_4, Site.MPICH_4)) {
      Path program = compile(site, root);
      for (String line : CASES) {
        all.add(
            site + " " + line.split(":")[0],
            folder -> check(folder, line, onTwoNodes(site, program)));
      }
    }
    return all.tests();
  }

  @TestFactory
  List<DynamicTest> inOtherLanguages() throws Exception {
    AtOnce all = new AtOnce(root, 4);
    for (Site site : Site.forSlowTests()) {
      Path own = Files.createDirectory(root.resolve(site.name()));
      Path fortran = site.compileFortran(own, "hangs", "-g", "-O0");
      add(
          all,
          site,
          List.of(fortran, "tag"),
          FORTRAN,
          "tag | 0-1 | 0 MPI_Wait @wait 1 | 1 MPI_Send @send 0");
      add(
          all,
          site,
          List.of(fortran, "finalized"),
          FORTRAN,
          "finalized | 1 | 0 MPI_Barrier @barrier 1 | 1 MPI_Finalize @finalize 0");
      add(
          all,
          site,
          Job.java(Hangs.class, "tag"),
          JAVA,
          "tag | 0-1 | 0 MPI_Waitall @await 1 | 1 MPI_Send @send 0");
    }
    Site first = Site.OPEN_MPI_4;
    add(
        all,
        first,
        Job.java(Hangs.class, "collectives"),
        JAVA,
        "cycle | 0-1 | 0 MPI_Allreduce @allreduce 1 | 1 MPI_Barrier @barrier 0");
    add(
        all,
        first,
        Job.java(Hangs.class, "team-thread"),
        JAVA,
        "receive-cycle | 0-1 | 0-1 MPI_Recv @worker 0-1");
    add(
        all,
        first,
        Job.words("OPENBLAS_NUM_THREADS=2", python("tag")),
        PYTHON,
        "tag | 0-1 | 0 MPI_Mprobe @receive 1 | 1 MPI_Ssend @send 0");
    return all.tests();
  }

  /** The next snapshot would come in an hour. */
  @Tag("full")
  @Test
  void aScriptsJobIsEndedToo() throws Exception {
    String script =
        String.join(" ", Job.words(Job.mpirun(3), compile(Site.OPEN_MPI_4, root), "tag"));
    Job job =
        job(root, STOPPING, "sh", "-c", script + "; touch after").with("RANKGAUGE_SNAPSHOTS", 3600);
    assertThat(deadlockOf(root, job).cause()).isEqualTo("tag");
    assertThat(root.resolve("after")).doesNotExist();
    assertThat(ProcessHandle.allProcesses())
        .noneMatch(process -> process.info().command().orElse("").startsWith(root.toString()));
  }

  private static List<String> onTwoNodes(Site site, Path program) {
    return Job.words(WaitingJobs.onTwoNodes(), STOPPING, site.launchAcrossNodes(3), program);
  }

  private static void add(AtOnce all, Site site, List<?> program, String source, String expected) {
    all.add(
        site + " " + source + " " + program.get(program.size() - 1),
        folder -> {
          Job job = job(folder, STOPPING, site.launch(2, "--bind-to", "none"), program);
          assertVerdict(deadlockOf(folder, job), expected, source);
        });
  }

  private static void check(Path folder, String line, List<String> command) throws Exception {
    String[] parts = line.split(": ");
    Verdict verdict = deadlockOf(folder, job(folder, command, parts[0]));
    assertThat(verdict.message()).contains(parts[1]);
    assertThat(verdict.nextStep()).isNotEmpty();
    assertVerdict(verdict, parts[2], C);
  }
}
