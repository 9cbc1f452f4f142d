package io.github.rankgauge.analysis;

import static io.github.rankgauge.analysis.HungJobs.await;
import static io.github.rankgauge.analysis.HungJobs.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.rankgauge.testing.AtOnce;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The command's view of a hang, while the job runs and after it was ended. */
class EndedHangsTest {
  private static final double WORK_SECONDS = 2.5;

  @TempDir Path root;

  @TestFactory
  List<DynamicTest> theReportLeadsWithTheHang() throws Exception {
    Path program = DeadlocksTest.compile(Site.OPEN_MPI_4, root);
    AtOnce all = new AtOnce(root, 5);
    for (Site site : Site.all().subList(0, Math.min(2, Site.all().size()))) {
      Path own = site == Site.OPEN_MPI_4 ? program : DeadlocksTest.compile(site, root);
      all.add(site + " ended from outside", folder -> ended(folder, site, own, "finalized", false));
    }
    return all.add(
            "stuck until Ctrl-C", folder -> ended(folder, Site.OPEN_MPI_4, program, "sleeps", true))
        .add(
            "polling until Ctrl-C",
            folder -> ended(folder, Site.OPEN_MPI_4, program, "polls", true))
        .add("a crash is no hang", folder -> crash(folder, program))
        .tests();
  }

  @Test
  void aHealthyJobHasItsEfficiency() throws Exception {
    Job job =
        job(
            root,
            Job.measured("out"),
            Job.mpirun(2),
            DeadlocksTest.compile(Site.OPEN_MPI_4, root),
            "uneven");
    job.start();
    await(root, job, status -> status.soFar().filter(period -> period.seconds() > 3).isPresent());
    Job watch = Job.in(root, Job.rankgauge("status out --watch --format json"));
    watch.start();
    assertThat(Job.in(root, Job.rankgauge("status out")).run().succeeded().out())
        .startsWith("hangs on 2 ranks: running")
        .containsPattern("0-1 +making progress")
        .containsPattern("the last \\d+ s +0\\.[678]\\d");
    HungJobs.release(root, job);
    List<JsonNode> seen =
        new ObjectMapper()
            .readerFor(JsonNode.class)
            .<JsonNode>readValues(watch.await().succeeded().out())
            .readAll();
    assertThat(seen.get(0).get("state").asText()).isEqualTo("running");
    assertThat(seen.get(0).get("suspects").isNull()).isTrue();
    for (String period : List.of("/soFar", "/recently")) {
      assertThat(seen.get(0).at(period + "/mpiLoadBalance").asDouble())
          .isCloseTo(0.75, within(0.08));
    }
    assertThat(seen.get(seen.size() - 1).get("state").asText()).isEqualTo("ended");
  }

  private static void ended(Path folder, Site site, Path program, String name, boolean byCtrlC)
      throws Exception {
    Job job =
        job(
                folder,
                "env",
                "--default-signal",
                Job.measured("out"),
                site.launch(2),
                program,
                name,
                WORK_SECONDS)
            .mayDeadlock();
    ProcessHandle command = ProcessHandle.of(job.start()).orElseThrow();
    String state = await(folder, job, status -> status.verdict().nanos() > 6e9).state();
    assertThat(state).isEqualTo(byCtrlC ? "stuck" : "deadlocked");
    JsonNode live = Job.in(folder, Job.rankgauge("status out --format json")).run().json();
    assertThat(live.get("state").asText()).isEqualTo(state);
    assertThat(live.at("/groups/0").fieldNames())
        .toIterable()
        .contains("ranks", "function", "site", "waitsFor", "seconds");
    if (byCtrlC) {
      Job.in(folder, "sh", "-c", "kill -INT " + command.pid()).run().succeeded();
    } else {
      command
          .children()
          .filter(child -> child.children().count() > 0)
          .forEach(ProcessHandle::destroy);
    }
    String report =
        job.await().err().replaceAll("(?s).*?(The job was " + state + ")", "$1").replace('\n', ' ');
    String reason = byCtrlC ? "SIGINT (Ctrl-C)" : "ended from outside";
    assertThat(report)
        .startsWith("The job was " + state)
        .contains(live.get("message").asText(), reason);
    assertThat(Files.readString(folder.resolve("out/report.html"))).contains("Where the job hung");
    assertThat(Job.in(folder, Job.rankgauge("report out")).run().succeeded().out())
        .startsWith("The job was " + state);

    Job.in(folder, Job.rankgauge("report out -o again.json")).run().succeeded();
    Analysis analysis = Analysis.of(folder.resolve("again.json"));
    Finding first = analysis.findings().get(0);
    assertThat(first.id()).isEqualTo(byCtrlC ? "stuck" : "deadlock");
    assertThat(first.ranks()).contains(live.get("suspects").asText());
    assertThat(analysis.region("Global").totals().elapsedTime() / 1e9)
        .isBetween(WORK_SECONDS, WORK_SECONDS + 2);
    assertThat(analysis.warnings()).extracting(Warning::id).doesNotContain("other-threads");
  }

  private static void crash(Path folder, Path program) throws Exception {
    Job job = job(folder, Job.measured("out"), Job.mpirun(2), program, "crashes");
    job.start();
    await(folder, job, status -> status.verdict().hangs());
    Files.createFile(folder.resolve("go"));
    assertThat(job.await().exitCode()).isNotZero();
    JobStatus status = JobStatus.of(folder.resolve("out"));
    assertThat(status.reason()).matches("Rank 1 (was killed by SIGSEGV|crashed) .*");
    // Older kernels do not tell the signal, and then the wait is worth knowing.
    assertThat(status.verdict().hangs()).isEqualTo(status.reason().contains("crashed"));
  }
}
