package io.github.rankgauge.analysis;

import static io.github.rankgauge.analysis.DeadlocksTest.C;
import static io.github.rankgauge.analysis.DeadlocksTest.JAVA;
import static io.github.rankgauge.analysis.DeadlocksTest.PYTHON;
import static io.github.rankgauge.analysis.HungJobs.STOPPING;
import static io.github.rankgauge.analysis.HungJobs.assertVerdict;
import static io.github.rankgauge.analysis.HungJobs.await;
import static io.github.rankgauge.analysis.HungJobs.groupsOf;
import static io.github.rankgauge.analysis.HungJobs.holdUpOf;
import static io.github.rankgauge.analysis.HungJobs.job;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.programs.Hangs;
import io.github.rankgauge.run.Verdict;
import io.github.rankgauge.testing.AtOnce;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that look hung, and end well. None may be taken for deadlocked. */
class HeldUpJobsTest {
  /** The case, a part of the message, and what assertVerdict takes. */
  private static final List<String> CASES =
      """
      partly-done: for rank 2, which waits outside MPI: late-rank | 2 | 0 MPI_Waitall @partly 2 | 1 MPI_Recv @receive 0 | 2 sleeping @sleep
      computes: for rank 1, which computes: late-rank | 1 | 1 computing @spin | 0,2 MPI_Barrier @barrier 1
      sleeps: for rank 1, which waits outside MPI: late-rank | 1 | 1 sleeping @sleep | 0,2 MPI_Barrier @barrier 1
      reads: /pipe at: late-rank | 1 | 1 io @read | 0,2 MPI_Barrier @barrier 1
      polls: a rank that polls may give up: receive-cycle | 0-2 | 0-2 MPI_Test @poll 0-2
      late-thread: another thread of rank 1: receive-cycle | 0-1 | 0-2 MPI_Recv @receive 0-1
      late-wildcard: for rank 2: late-rank | 2 | 0 MPI_Recv @receive 1-2 | 1 MPI_Recv @receive 0 | 2 sleeping @sleep
      late-across: for rank 2: late-rank | 2 | 2 sleeping @sleep | 0-1 MPI_Recv @receive 1-2
      """
          .lines()
          .toList();

  @TempDir Path root;

  @TestFactory
  List<DynamicTest> stuck() throws Exception {
    AtOnce all = new AtOnce(root, Site.isFullRun() ? 10 : 5);
    for (Site site : Site.isFullRun() ? List.of(Site.OPEN_MPI_4, Site.MPICH_4) : Site.all()) {
      Path program = DeadlocksTest.compile(site, root);
      for (String line : HungJobs.casesFor(site, CASES, 5)) {
        String[] parts = line.split(": ");
        add(all, Job.words(site.launch(3), program, parts[0]), parts[1], parts[2], C);
      }
    }
    List<String> two = Site.OPEN_MPI_4.launch(2, "--bind-to", "none");
    add(
        all,
        Job.words(two, DeadlocksTest.python("computes")),
        "which computes",
        "late-rank | 1 | 0 MPI_Barrier @barrier 1 | 1 computing @spin",
        PYTHON);
    add(
        all,
        Job.words(two, DeadlocksTest.python("late-thread")),
        "another thread of rank 1",
        "receive-cycle | 0-1 | 0-1 MPI_Mprobe @cycle 0-1",
        PYTHON);
    add(
        all,
        Job.words(two, Job.java(Hangs.class, "team")),
        "on its thread",
        "late-rank | 1 | 0 MPI_Barrier @leader 1 | 1 sleeping @member",
        JAVA);
    add(
        all,
        Job.words(two, Job.java(Hangs.class, "late-thread")),
        "another thread of rank 1",
        "receive-cycle | 0-1 | 0-1 MPI_Recv @cycle 0-1",
        JAVA);
    return all.tests();
  }

  /** In each, counts that were taken at face value would close a cycle. */
  @TestFactory
  List<DynamicTest> misleading() throws Exception {
    AtOnce all = new AtOnce(root, 7);
    for (Site site : Site.forSlowTests()) {
      Path program = DeadlocksTest.compile(site, root);
      for (String name :
          List.of(
              "many-tags",
              "wildcard-first",
              "callback",
              "overlap",
              "started-collective",
              "signalled-thread")) {
        addStuck(all, site + " " + name, Job.words(site.launch(3), program, name));
      }
    }
    List<String> two = Site.OPEN_MPI_4.launch(2, "--bind-to", "none");
    addStuck(all, "a child process", Job.words(two, Job.java(Hangs.class, "child-thread")));
    return all.tests();
  }

  private static void addStuck(AtOnce all, String name, List<String> command) {
    all.add(
        name,
        folder -> {
          Job job = job(folder, STOPPING, command);
          job.start();
          JobStatus status = await(folder, job, any -> any.verdict().hangs());
          Thread.sleep(1000);
          HungJobs.release(folder, job);
          assertThat(status.state()).isEqualTo("stuck");
        });
  }

  @TestFactory
  List<DynamicTest> running() throws Exception {
    Path program = DeadlocksTest.compile(Site.OPEN_MPI_4, root);
    return new AtOnce(root, 4)
        .add("a late node", folder -> lateNode(folder, program))
        .add("a slow transfer", folder -> slowTransfer(folder, program))
        .add("stopped and continued", folder -> stoppedAndContinued(folder, program))
        .add("a rank without the probe", folder -> withoutProbe(folder, program))
        .tests();
  }

  private static void add(
      AtOnce all, List<String> command, String words, String expected, String source) {
    all.add(
        source
            + " "
            + command.get(command.size() - 1)
            + (command.contains("mpirun") ? "" : " on MPICH"),
        folder -> {
          Verdict verdict = holdUpOf(folder, job(folder, STOPPING, command), Verdict::hangs);
          assertThat(verdict.state()).isEqualTo("stuck");
          assertThat(verdict.message()).contains(words);
          assertVerdict(verdict, expected, source);
          assertThat(verdict.stack().isEmpty()).isEqualTo(command.contains("polls"));
        });
  }

  private static void slowTransfer(Path folder, Path program) throws Exception {
    int bytes = Site.isFullRun() ? 1 << 30 : 16 << 20;
    String slowly =
        "/usr/sbin/tc qdisc add dev link0 root tbf rate %sbps burst 256k latency 50ms && exec \"$@\"";
    Job job =
        job(
            folder,
            WaitingJobs.onTwoNodes(),
            List.of("sh", "-c", slowly.formatted(bytes / (Site.isFullRun() ? 40 : 10)), "sh"),
            STOPPING,
            List.of(
                "mpirun",
                "-np",
                2,
                "--map-by",
                "node",
                "env",
                "BYTES=" + bytes,
                program,
                "transfer"));
    job.start();
    Verdict verdict =
        await(folder, job, status -> status.verdict().message().contains("transfer")).verdict();
    assertThat(verdict.state()).isEqualTo("running");
    HungJobs.release(folder, job);
  }

  private static void stoppedAndContinued(Path folder, Path program) throws Exception {
    Job job = job(folder, STOPPING, Job.mpirun(2), program, "uneven");
    ProcessHandle command = ProcessHandle.of(job.start()).orElseThrow();
    await(folder, job, status -> Files.exists(folder.resolve("begun")) && status.worldSize() > 0);
    List<Long> ranks =
        command
            .descendants()
            .filter(process -> process.info().command().orElse("").equals(program.toString()))
            .map(ProcessHandle::pid)
            .toList();
    assertThat(ranks).hasSize(2);
    signal(folder, "-STOP", ranks);
    await(folder, job, status -> groupsOf(status.verdict()).equals(List.of("0-1 stopped")));
    signal(folder, "-CONT", ranks.subList(0, 1));
    Verdict stuck = await(folder, job, status -> status.verdict().hangs()).verdict();
    assertThat(stuck.state()).isEqualTo("stuck");
    assertThat(stuck.message()).endsWith("which is stopped.");
    signal(folder, "-CONT", ranks);
    await(folder, job, status -> groupsOf(status.verdict()).equals(List.of("0-1 running")));
    HungJobs.release(folder, job);
  }

  /** The first node's last news is of ranks that wait, though they have long gone on. */
  private static void lateNode(Path folder, Path program) throws Exception {
    Job job =
        job(
            folder,
            WaitingJobs.onTwoNodes(),
            STOPPING,
            Site.OPEN_MPI_4.launchAcrossNodes(3),
            program,
            "in-turn");
    job.start();
    await(folder, job, status -> groupsOf(status.verdict()).toString().contains("0-1 MPI_Recv"));
    List<Long> watcher =
        ProcessHandle.allProcesses()
            .filter(
                process ->
                    process
                        .info()
                        .commandLine()
                        .orElse("")
                        .matches(".*rankgauge-watcher " + folder + "/.*"))
            .filter(process -> !isOnSecondNode(process))
            .map(ProcessHandle::pid)
            .toList();
    assertThat(watcher).hasSize(1);
    signal(folder, "-STOP", watcher);
    try {
      Files.createFile(folder.resolve("turn"));
      await(folder, job, status -> groupsOf(status.verdict()).toString().contains("2 MPI_Recv"));
      Verdict late =
          await(folder, job, status -> status.verdict().message().contains("no news of ranks 0-1"))
              .verdict();
      assertThat(late.state()).isEqualTo("running");
    } finally {
      signal(folder, "-CONT", watcher);
    }
    HungJobs.release(folder, job);
  }

  private static boolean isOnSecondNode(ProcessHandle process) {
    try {
      Path own = Files.readSymbolicLink(Path.of("/proc/self/ns/uts"));
      return !Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/ns/uts")).equals(own);
    } catch (IOException ended) {
      return true;
    }
  }

  private static void withoutProbe(Path folder, Path program) throws Exception {
    Job job =
        job(
            folder,
            STOPPING,
            Job.mpirun(2),
            program,
            "late-wildcard",
            ":",
            "-np",
            1,
            "env",
            "-u",
            "LD_PRELOAD",
            program,
            "late-wildcard");
    Verdict verdict = holdUpOf(folder, job, any -> any.groups().size() == 3);
    assertThat(verdict.state()).isEqualTo("running");
    assertThat(groupsOf(verdict)).endsWith("2 unknown");
  }

  private static void signal(Path folder, String name, List<Long> processes) throws Exception {
    Job.in(folder, "sh", "-c", "kill \"$@\"", "sh", name, processes).run().succeeded();
  }
}
