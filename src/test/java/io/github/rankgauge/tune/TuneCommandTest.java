package io.github.rankgauge.tune;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TuneCommandTest {
  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#forSlowTests")
  void everyCollectiveIsVerifiedAndTheXmlLoadsAsRules(Site site) throws Exception {
    Files.writeString(folder.resolve("pami_tune_results.xml"), "earlier");
    Job.Result result =
        Job.in(folder, site.launch(3), Job.rankgauge("tune -m 3,4K -g 3 -i 2 -d -p")).run();
    assertThat(result.succeeded().out())
        .contains(
            "iterations = 2",
            "gatherv on 3 ranks (it has a single algorithm",
            "Every algorithm gave the right result.",
            "Rankgauge: bruck",
            "defaults are already best");
    assertThat(result.out().contains("library: recursive_doubling"))
        .isEqualTo(site.name().startsWith("OPEN"));
    assertThat(result.err()).contains("(14 of 14), about");
    assertThat(folder.resolve("pami_tune_results.xml.0")).hasContent("earlier");
    assertThat(folder.resolve("pami_tune_results.xml"))
        .content()
        .contains("<oversubscribed>" + (Runtime.getRuntime().availableProcessors() < 3));
    Job asking = Job.in(folder, site.launch(3), Job.rankgauge("collectives"));
    assertThat(asking.with("RANKGAUGE_RULES", "pami_tune_results.xml").run().succeeded().out())
        .contains("shared: the rule for 3 ranks and 2049 to 8191 bytes");
  }

  @Test
  void eachOfOpenMpisAlgorithmsRunsAndASlowedDefaultIsReplaced() throws Exception {
    Job job =
        Job.in(
            folder,
            Job.mpirun(2),
            RulesTest.spy(folder),
            "SPY_SLOW=scan linear",
            Job.rankgauge("tune -c scan,allgatherv -m 1,64 -i 20 --rules ompi"));
    Job.Result result = job.run().succeeded();
    assertThat(result.err())
        .contains(
            "spy allgatherv basic_default",
            "spy allgatherv bruck",
            "spy allgatherv neighborexchange",
            "spy allgatherv two_procs");
    assertThat(result.out())
        .contains(
            "scan on 2 ranks, any size: recursive_doubling is",
            "export " + OpenMpiTuned.FILE + "='/");
    Job program =
        Job.in(
            folder, Job.mpirun(2), RulesTest.spy(folder), Job.compile(folder, "sized"), "scan", 1);
    assertThat(program.with(OpenMpiTuned.SWITCH, 1).with(OpenMpiTuned.FILE, "ompi").run().err())
        .contains("spy scan recursivedoubling");
  }

  @Tag("full")
  @Test
  void anInterruptedRunResumes() throws Exception {
    // The slowed scan takes seconds, and comes after the barrier.
    List<String> tune = Job.rankgauge("tune -c barrier,scan -o out.xml");
    Job job = Job.in(folder, Job.mpirun(2), RulesTest.spy(folder), "SPY_SLOW=scan linear", tune);
    ProcessHandle launcher = ProcessHandle.of(job.start()).orElseThrow();
    while (!Files.exists(folder.resolve("out.xml.partial")) && launcher.isAlive()) {
      Thread.sleep(10);
    }
    launcher.descendants().forEach(ProcessHandle::destroyForcibly);
    assertThat(job.await().exitCode()).isNotZero();
    Job.Result second = Job.in(folder, Job.mpirun(2), tune).run().succeeded();
    assertThat(second.err()).contains("resuming: 1 of 2").doesNotContain("timing barrier");
    assertThat(second.out()).contains("barrier on 2 ranks", "scan on 2 ranks");
    assertThat(folder.resolve("out.xml.partial")).doesNotExist();
  }

  @Tag("full")
  @Test
  void aRunSaysWhatToTune() throws Exception {
    Job.in(
            folder,
            Job.measured("out"),
            Job.mpirun(2),
            Job.compile(folder, "sized"),
            "allgather",
            100)
        .run()
        .succeeded();
    Job.Result result = Job.in(folder, Job.mpirun(3), Job.rankgauge("tune --from out -i 6")).run();
    assertThat(result.succeeded().err()).contains("allgather on 2 ranks (1 of 1)");
    assertThat(result.out())
        .contains(
            "400 B",
            "In C, Fortran or any other language, Open MPI's rules would save about",
            "In Java alone");
  }

  @Tag("full")
  @ParameterizedTest
  @CsvSource({
    "1, -i 5, at least two ranks",
    "2, -g 3, '-g: in this job, a geometry is from 2 to 2'",
    "2, -o ., not a regular file",
    "2, --rules missing/rules, cannot write",
    "2, -f missing.ini, missing.ini cannot be read",
    "2, --nonsense, Unknown option"
  })
  void aMistakeIsToldOnceBeforeAnyTiming(int ranks, String arguments, String reason)
      throws Exception {
    Job.Result result = Job.in(folder, Job.mpirun(ranks), Job.rankgauge("tune " + arguments)).run();
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).containsOnlyOnce("rankgauge: ").contains(reason);
    assertThat(folder).isEmptyDirectory();
  }
}
