package io.github.rankgauge.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.run.Verdict;
import io.github.rankgauge.storage.UnreadableFileException;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;

/** What the tests of hangs share. */
final class HungJobs {
  static final List<String> STOPPING = Job.rankgauge("run -o out --stop-on-deadlock --");

  /** For how long a healthy job must draw no alarm, once it looks stuck. */
  static final long QUIET_MILLIS = Site.isFullRun() ? 60_000 : 1000;

  private HungJobs() {}

  /** A quick run has so many on the first MPI. Any MPI that is not for slow tests has one. */
  static List<String> casesFor(Site site, List<String> all, int quick) {
    return all.subList(
        0, !Site.forSlowTests().contains(site) ? 1 : Site.isFullRun() ? all.size() : quick);
  }

  /** The ranks yield, since several jobs share the cores. */
  static Job job(Path folder, Object... command) throws Exception {
    return Job.in(folder, command).with("OMPI_MCA_mpi_yield_when_idle", 1);
  }

  /** The command must have {@link #STOPPING} in it. */
  static Verdict deadlockOf(Path folder, Job job) throws Exception {
    Job.Result result = job.mayDeadlock().run();
    assertThat(result.exitCode()).as(result.err()).isEqualTo(3);
    JobStatus status = JobStatus.of(folder.resolve("out"));
    assertThat(status.state()).isEqualTo("ended");
    assertThat(status.reason()).contains("--stop-on-deadlock");
    assertThat(status.verdict().state()).as(result.err()).isEqualTo("deadlocked");
    assertThat(result.err()).containsOnlyOnce("rankgauge: deadlock");
    return status.verdict();
  }

  /** What a job that is only held up looks like. It must then end well, and draw no alarm. */
  static Verdict holdUpOf(Path folder, Job job, Predicate<Verdict> isThere) throws Exception {
    job.start();
    Verdict verdict = await(folder, job, status -> isThere.test(status.verdict())).verdict();
    Thread.sleep(QUIET_MILLIS);
    release(folder, job);
    return verdict;
  }

  static void release(Path folder, Job job) throws Exception {
    Files.createFile(folder.resolve("go"));
    if (Files.exists(folder.resolve("pipe"))) {
      Files.writeString(folder.resolve("pipe"), "x");
    }
    job.await().succeeded();
    assertThat(folder.resolve("out").toFile().list()).containsOnly("run.json", "report.html");
  }

  static JobStatus await(Path folder, Job job, Predicate<JobStatus> condition) throws Exception {
    Object last = null;
    for (int looks = 0; looks < 600; looks++) {
      try {
        JobStatus status = JobStatus.of(folder.resolve("out"));
        if (condition.test(status)) {
          return status;
        }
        last = status;
      } catch (UnreadableFileException notYet) {
        last = notYet;
      }
      Thread.sleep(200);
    }
    job.kill();
    throw new AssertionError("The status stayed " + last + "; " + job.await());
  }

  /** Each group as "ranks function site waitsFor". */
  static List<String> groupsOf(Verdict verdict) {
    return verdict.groups().stream()
        .map(
            group ->
                String.join(
                        " ",
                        group.ranks(),
                        group.function().isEmpty() ? group.activity() : group.function(),
                        group.site(),
                        group.waitsFor())
                    .strip())
        .toList();
  }

  /** Replaces each word like {@code @send} by the site of the line with that comment. */
  static String withSites(String text, String source, String commentStart) throws Exception {
    String[] words = text.split(" ");
    for (int i = 0; i < words.length; i++) {
      if (words[i].startsWith("@")) {
        words[i] = WaitingJobs.siteIn(source, commentStart + " " + words[i].substring(1));
      }
    }
    return String.join(" ", words);
  }

  /** {@code expected} has the cause, the suspects and the groups, separated by " | ". */
  static void assertVerdict(Verdict verdict, String expected, String source) throws Exception {
    String commentStart = source.endsWith(".py") ? "#" : source.endsWith(".F90") ? "!" : "//";
    assertThat(
            verdict.cause()
                + " | "
                + verdict.suspects()
                + " | "
                + String.join(" | ", groupsOf(verdict)))
        .as(verdict.message())
        .isEqualTo(withSites(expected, source, commentStart));
  }
}
