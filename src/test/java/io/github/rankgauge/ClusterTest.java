package io.github.rankgauge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assumptions.assumeThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.collectives.AlgorithmsTest;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Scenarios;
import io.github.rankgauge.testing.Site;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Two hosts that are network namespaces, and a real Slurm. */
@Tag("full")
class ClusterTest {
  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#all")
  void aJavaJobIsMeasuredOnTwoNodes(Site site) throws Exception {
    Job.Result result =
        within("two-nodes", Job.measured("out"), site.launchAcrossNodes(4), Job.java(getClass()))
            .run();
    assertThat(result.succeeded().out())
        .contains("Nodes[id=1, count=2, idOfRank=[0, 0, 1, 1]] sum 6");
    assertThat(result.err()).contains("4 ranks, 2 nodes", "between nodes");
    JsonNode run = Job.report(folder.resolve("out"));
    assertThat(run.at("/hosts/1").asText()).isEqualTo("second");
    assertThat(run.at("/environment/facts/node"))
        .hasToString("[{\"ranks\":\"0-1\",\"value\":\"0\"},{\"ranks\":\"2-3\",\"value\":\"1\"}]");
    // Open MPI leaves FI_TCP_IFACE, which two-nodes sets, on the first node.
    assertThat(run.get("warnings").findValuesAsText("id").contains("mixed-settings"))
        .as(result.err())
        .isEqualTo(site.name().startsWith("OPEN_MPI"));
    assertThat(result.err()).doesNotContainPattern("So\\sdo|(?<!FI_TCP_IFACE) differs:");
  }

  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#all")
  void shellLinesReachTheOtherNode(Site site) throws Exception {
    within("two-nodes", probed(), site.launchAcrossNodes(3), site.compile(folder, "imbalance"))
        .run()
        .succeeded();
    JsonNode run = Job.report(folder.resolve("out"));
    assertThat(run.get("nodeOfRank")).hasToString("[0,0,1]");
    assertThat(run.at("/calls/MPI_Barrier/count").asInt()).isEqualTo(3);
  }

  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#all")
  void aCrashOnOneNodeLeavesTheRunOfBoth(Site site) throws Exception {
    Path program = site.compile(folder, "dying");
    assertCrashIsReported(
        within("two-nodes", Job.measured("out"), site.launchAcrossNodes(3), program, "crash"));
    assertThat(Job.report(folder.resolve("out")).get("nodeOfRank")).hasToString("[0,0,1]");
  }

  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#forSlowTests")
  void theCollectivesAreRightOnTwoNodes(Site site) throws Exception {
    Scenarios.check(
        AlgorithmsTest.class,
        within("two-nodes", site.launchAcrossNodes(4), Scenarios.command(AlgorithmsTest.class)));
  }

  @Test
  void aModelOfTwoNodesHasBothPingPongs() throws Exception {
    List<String> bench =
        Job.rankgauge("bench pingpong halo --sizes 8,64K --repetitions 1 --format json");
    JsonNode model = within("two-nodes", Site.OPEN_MPI_4.launchAcrossNodes(3), bench).run().json();
    assertThat(model.get("tables").fieldNames())
        .toIterable()
        .containsExactly("pingpong", "pingpong.remote", "halo");
    assertThat(model.at("/machine/hosts")).hasSize(2);
  }

  @Test
  void aCrashUnderSrunLeavesARun() throws Exception {
    Path program = Job.compile(folder, "dying");
    assertCrashIsReported(underSlurm(Job.measured("out"), "srun", "-K", "-n", 2, program, "crash"));
  }

  private void assertCrashIsReported(Job job) throws Exception {
    assertThat(job.run().exitCode()).isNotZero();
    JsonNode run = Job.report(folder.resolve("out"));
    assertThat(run.get("reason").asText()).startsWith("Rank 1 ");
    assertThat(run.at("/lastCall/0").asText()).isEqualTo("MPI_Recv");
    assertThat(run.at("/calls/MPI_Allreduce/count").asInt())
        .isEqualTo(2 * run.get("nodeOfRank").size());
  }

  @Test
  void srunStartsJavaUnderRun() throws Exception {
    Job.Result result =
        underSlurm(Job.measured("out"), "srun", "-n", 2, Job.java(getClass())).run();
    assertThat(result.succeeded().out()).contains("idOfRank=[0, 0]] sum 1");
    assertThat(result.err()).contains("2 ranks, 1 node");
    JsonNode facts = Job.report(folder.resolve("out")).at("/environment/facts");
    assertThat(facts.get("jobId")).isEqualTo(facts.get("SLURM_JOB_ID"));
    assertThat(facts.properties()).allMatch(fact -> fact.getValue().size() == 1);
  }

  @Test
  void aPlainSrunRecordsAfterTheShellLines() throws Exception {
    underSlurm(probed(), "srun", "-n", 2, Job.compile(folder, "imbalance")).run().succeeded();
    assertThat(Job.report(folder.resolve("out")).at("/findings/0/id").asText())
        .isEqualTo("uneven-work");
  }

  @Test
  void aBatchJobThatExportsNothingIsMeasured() throws Exception {
    String srun = "srun -n 2 " + Job.compile(folder, "unusual") + " state";
    String script =
        "export SLURM_CONF=$PWD/slurm.conf PATH=/usr/bin:/bin OMPI_MCA_btl=self,vader PRIVATE=1; %s -- %s"
            .formatted(Job.RANKGAUGE + " run -o out", srun);
    underSlurm("sbatch", "--wait", "--export=NONE", "-n", 2, "-o", "log", "--wrap", script)
        .run()
        .succeeded();
    assertThat(folder.resolve("log"))
        .content()
        .contains("SLURM_JOB_ID=")
        .doesNotContain("PRIVATE=");
    assertThat(Job.report(folder.resolve("out")).at("/calls/MPI_Barrier/count").asInt())
        .isEqualTo(6);
  }

  @Test
  void mcaBaseEnvListStillLetsTheProbeReachTheOtherNode() throws Exception {
    List<String> launch = Site.OPEN_MPI_4.launch(3, "--mca", "mca_base_env_list", "A=1");
    within("two-nodes", Job.measured("out"), launch, Job.compile(folder, "unusual"))
        .run()
        .succeeded();
    assertThat(Job.report(folder.resolve("out")).at("/calls/MPI_Barrier/count").asInt())
        .isEqualTo(9);
  }

  @Test
  void srunWithTheWrongPluginIsNamed() throws Exception {
    Job right = underSlurm("srun", "--mpi=pmi2", "-n", 2, Job.java(getClass()));
    assertThat(right.with("RANKGAUGE_MPI_LIBRARY", "libmpich.so.12").run().succeeded().out())
        .contains("sum 1");
    Job wrong = underSlurm("srun", "--mpi=none", "-n", 2, Job.java(getClass()));
    assertThat(wrong.with("RANKGAUGE_MPI_LIBRARY", "libmpich.so.12").run().err())
        .contains("srun started 2 ranks, but MPICH sees each alone");
  }

  public static void main(String[] arguments) {
    Mpi.run(
        mpi ->
            System.out.println(
                mpi.world().nodes() + " sum " + mpi.world().allReduce(mpi.world().rank(), Op.SUM)));
  }

  private static List<String> probed() {
    return List.of("sh", "-c", "eval \"$(\"$0\" probe out)\" && exec \"$@\"", Job.RANKGAUGE);
  }

  private Job underSlurm(Object... command) throws Exception {
    assumeThat(System.getProperty("user.name")).as("Slurm needs root").isEqualTo("root");
    List<String> asRealRoot =
        Site.ISOLATED.stream().filter(word -> !word.equals("--map-root-user")).toList();
    return Job.in(folder, asRealRoot, script("slurm"), List.of(command));
  }

  private Job within(String script, Object... command) throws Exception {
    return Job.in(folder, Site.ISOLATED, script(script), List.of(command));
  }

  private static Path script(String name) {
    return Job.PROJECT.resolve("src/test/sh/" + name);
  }
}
