package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.internal.Host;
import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.testing.Gpu;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The facts of real jobs: from the command, in a run, and from the setting. */
class EnvCommandTest {
  private static final List<String> ENV = Job.rankgauge("env --format json");

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> eachLibraryTellsItsTransport() {
    return Site.all().stream()
        .map(
            site ->
                DynamicTest.dynamicTest(
                    site.name(),
                    () -> {
                      JsonNode env =
                          Job.in(folder, site.launch(2, "--bind-to", "none"), ENV, "--strict")
                              .with("I_MPI_PIN", 0)
                              .run()
                              .json();
                      JsonNode facts = env.get("facts");
                      assertThat(only(facts, "mpiLibrary")).startsWith(site.version());
                      if (site == Site.INTEL_MPI) {
                        assertThat(only(facts, "mpiTransport")).isEqualTo("ch4:ofi: shm,tcp");
                      } else {
                        assertThat(only(facts, "mpiTransport")).containsPattern("self,(vader|sm)");
                        assertThat(only(facts, "mpiEagerLimits"))
                            .containsPattern("(vader|sm) 4096|ucx auto");
                        assertThat(only(facts, "mpiWaitMode")).isIn("poll", "yield");
                      }
                      assertThat(only(facts, "host")).isEqualTo(Host.name());
                      assertThat(only(facts, "cpus")).isEqualTo(Ranges.textOf(Host.allowedCpus()));
                      assertThat(
                              only(facts, "ranksOnNode")
                                  + only(facts, "node")
                                  + only(facts, "jvmCollector"))
                          .isEqualTo("20Serial");
                      assertThat(only(facts, "jvmVersion"))
                          .isEqualTo(System.getProperty("java.vm.version"));
                      assertThat(facts.properties())
                          .as("what differs by design is left out")
                          .allMatch(fact -> fact.getValue().size() == 1);
                    }));
  }

  @Test
  void valuesCollapseAndSecretsStayOut() throws Exception {
    String script =
        """
        case $OMPI_COMM_WORLD_RANK in 3) export UCX_LOG_LEVEL=error;; 4) ;; *) export UCX_LOG_LEVEL=warn;; esac
        export RANKGAUGE_NOTE="$(printf 'caf\\303\\251 \\377\\033[2J')"
        exec "$@"
        """;
    Job job =
        Job.in(folder, Job.mpirun(6), "sh", "-c", script, "sh", Job.rankgauge("env --strict"));
    Map<String, String> secrets =
        Map.of(
            "SLURM_JWT",
            "hush",
            "UCX_API_KEY",
            "hush",
            "CUDA_Password",
            "hush",
            "OMP_PROXY",
            "http://me:hush@proxy",
            "SLURM_EXPORT_ENV",
            "A=1,MY_TOKEN=hush",
            "UNRELATED",
            "hush");
    Job.Result result = job.with(secrets).with("UCX_IB_PKEY", "0x1").with("LC_ALL", "C").run();
    assertThat(result.exitCode()).isOne();
    assertThat(result.out().replaceAll("\\s+", " "))
        .contains(
            "* UCX_LOG_LEVEL 0-2,5 warn * UCX_LOG_LEVEL 3 error * UCX_LOG_LEVEL 4 (unset)",
            " OMP_NUM_THREADS 0-5 (unset)",
            "UCX_IB_PKEY 0-5 0x1",
            "RANKGAUGE_NOTE 0-5 caf\u00e9 ??[2J",
            "Warning mixed-settings: UCX_LOG_LEVEL differs")
        .doesNotContain("hush", "OMPI_COMM_WORLD_RANK", "precondition_transports");
  }

  @Test
  void aVariableThatIsLeftOutIsNotStoredInsideAnother() throws Exception {
    String[][] cases = {
      {"SLURM_EXPORT_ENV", "ALL,OMP_NUM_THREADS=4,DB_LOGIN=hush,hush", "ALL,OMP_NUM_THREADS=4,..."},
      {"OMPI_MCA_mca_base_env_list", "UCX_TLS=sm;db_login=hush", "UCX_TLS=sm;..."},
      {"OMPI_MCA_mca_base_env_list_internal", "OMP_A+DB_LOGIN=hush", "..."},
      {"PRTE_MCA_envars", "hush.OMP_B=hush", "..."},
      {"HYDRA_LAUNCHER_EXTRA_ARGS", "-genv OTHER hush", "..."},
      {"I_MPI_GTOOL", "tool --login hush", "tool ..."},
      {"SLURM_TASK_PROLOG", "setenv DB_LOGIN hush", "setenv ..."},
      {"RANKGAUGE_NOTE", "env 'DB_LOGIN=hush hush' app", "env '..."},
      {"KMP_AFFINITY", "granularity=fine,compact", "granularity=fine,compact"},
      {"PRTE_MCA_rmaps_default_mapping_policy", "slot:PE=2", "slot:PE=2"},
      {"NCCL_IB_HCA", "=mlx5_0:1", "=mlx5_0:1"},
      {"OMP_SCHEDULE", "dynamic, 4", "dynamic, 4"},
      {"MVP_NOTE", "-1", "-1"}
    };
    List<String> assignments = Stream.of(cases).map(one -> one[0] + "=" + one[1]).toList();
    JsonNode env = Job.in(folder, Job.mpirun(1), "DB_LOGIN=hush", assignments, ENV).run().json();
    assertThat(env.toString()).doesNotContain("hush");
    for (String[] one : cases) {
      assertThat(only(env.get("facts"), one[0])).isEqualTo(one[2]);
    }
  }

  @Test
  void intelMpisPinningDrawsNoWarning() throws Exception {
    String script =
        "r=$OMPI_COMM_WORLD_RANK; I_MPI_PIN_INFO=$r I_MPI_INFO_BRAND=$r I_MPI_PIN_CELL=$r exec \"$@\"";
    List<String> launch = Site.OPEN_MPI_4.launch(2, "--bind-to", "none");
    JsonNode env = Job.in(folder, launch, "sh", "-c", script, "sh", ENV).run().json();
    assertThat(env.get("warnings").findValuesAsText("id")).doesNotContain("mixed-settings");
    assertThat(env.get("facts").has("I_MPI_PIN_INFO")).isFalse();
  }

  @Test
  void aFilesNameChoosesItsFormat() throws Exception {
    Job.in(folder, Job.mpirun(1), Job.rankgauge("env -o x.html")).run().succeeded();
    assertThat(folder.resolve("x.html")).content().startsWith("<!DOCTYPE").contains("mpiLibrary");
  }

  @Tag("full")
  @ParameterizedTest
  @CsvSource({
    "env -o x.csv, x.csv",
    "tune -c barrier -i 1 -o x.json, x.json",
    "report run.json -o x.pprof, x.pprof"
  })
  void aFileNamedAfterAFormatThatTheCommandLacksIsRefused(String command, String file)
      throws Exception {
    Files.copy(
        Job.PROJECT.resolve("src/test/resources/run-version-1.json"), folder.resolve("run.json"));
    Job.Result result = Job.in(folder, Job.mpirun(1), Job.rankgauge(command)).run();
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains(file + " is named like");
    assertThat(folder.resolve(file)).doesNotExist();
  }

  @Test
  void aBadSetUpDrawsItsWarnings() throws Exception {
    String cpu = Host.allowedCpus().get(0).toString();
    JsonNode env =
        Job.in(
                folder,
                Site.OPEN_MPI_4.launch(
                    2,
                    "--bind-to",
                    "none",
                    "--mca",
                    "btl",
                    "self,tcp",
                    "--mca",
                    "btl_tcp_if_include",
                    "lo"),
                "taskset",
                "-c",
                cpu,
                ENV)
            .with("OMP_NUM_THREADS", "4096,2")
            .with("JDK_JAVA_OPTIONS", "-Xmx8t")
            .run()
            .json();
    assertThat(env.get("warnings").findValuesAsText("id"))
        .containsExactly(
            "shared-cpu",
            "oversubscribed",
            "team-one-core",
            "jvm-one-core",
            "heaps-exceed-node",
            "tcp-within-node");
    assertThat(env.get("warnings").findValuesAsText("ranks")).containsOnly("0-1");
  }

  @Test
  void ranksTakeGpusInTurn() throws Exception {
    JsonNode env =
        Job.in(folder, Site.OPEN_MPI_4.launch(2, "--bind-to", "none"), ENV)
            .with(Gpu.standIn())
            .run()
            .json();
    assertThat(env.at("/facts/gpusInUse").findValuesAsText("value"))
        .containsExactlyInAnyOrder(only(env.get("facts"), "gpus").split(","));
    assertThat(env.get("warnings")).isEmpty();
  }

  @Tag("full")
  @Test
  void aNativeRunHasTheFactsEvenIfItDies() throws Exception {
    Path program = Job.compile(folder, "imbalance");
    for (String ending : List.of("meet", "die")) {
      Job.in(
              folder,
              Job.measured(ending),
              Site.OPEN_MPI_4.launch(2, "--bind-to", "core"),
              program,
              ending)
          .with("UCX_NOTE", "a \"b\"\\")
          .run();
      JsonNode facts = Job.report(folder.resolve(ending)).at("/environment/facts");
      assertThat(only(facts, "UCX_NOTE")).isEqualTo("a \"b\"\\");
      assertThat(only(facts, "workingDirectory")).isEqualTo(folder.toRealPath().toString());
      assertThat(facts.get("cpus").findValuesAsText("ranks")).containsExactly("0", "1");
      assertThat(facts.at("/jvmVersion/0/value").isNull()).isTrue();
    }
    assertThat(folder.resolve("die/report.html"))
        .content()
        .contains("Where the job ended", "in MPI_Barrier");
  }

  @Test
  void theSettingPrintsAtTheStartAndTheEnd() throws Exception {
    String err =
        Job.in(folder, Job.mpirun(2), Job.java(getClass()))
            .with("RANKGAUGE_PRINT", "Environment, statistics")
            .run()
            .succeeded()
            .err();
    assertThat(err.replaceAll("\\s+", " "))
        .containsOnlyOnce("mpiThreadLevel")
        .containsSubsequence("mpiThreadLevel 0-1 serialized", "working", "statistics")
        .containsPattern("MPI_Allreduce 6 [0-9]+ 48");
  }

  @Test
  void aSettingOnSomeRanksIsAWarning() throws Exception {
    List<String> rank = Job.java(getClass());
    Job job =
        Job.in(
            folder, Job.mpirun(1), "RANKGAUGE_PRINT=environment", rank, ":", "-np", 1, "env", rank);
    assertThat(job.with("RANKGAUGE_PROBE_TIMEOUT", 1).run().succeeded().err())
        .contains("is not set on all ranks");
  }

  @Test
  void bashCompletesCommandsAndFormats() throws Exception {
    String script =
        """
        source <("$0" completion)
        ask() { COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"; _complete_rankgauge 2> /dev/null; echo "${COMPREPLY[@]}"; }
        ask rankgauge rep; ask rankgauge env --st; ask rankgauge report --format ht
        ask rankgauge env --format ""; ask rankgauge profile --view ho; ask rankgauge compare --scaling ""
        """;
    assertThat(Job.in(folder, "bash", "-c", script, Job.RANKGAUGE).run().succeeded().out().lines())
        .containsExactly("report", "--strict", "html", "text json html", "hot-path", "strong weak");
  }

  @Tag("full")
  @Test
  void strictLetsIgnoredWarningsPass() throws Exception {
    List<String> bound = Site.OPEN_MPI_4.launch(1, "--bind-to", "core");
    Job.Result result = Job.in(folder, bound, Job.rankgauge("env --strict")).run();
    assertThat(result.exitCode()).isOne();
    assertThat(result.err()).contains("--ignore jvm-one-core lets them pass");
    Job.in(folder, bound, Job.rankgauge("env --strict --ignore jvm-one-core")).run().succeeded();
  }

  public static void main(String[] arguments) {
    try (Mpi mpi = Mpi.init()) {
      if (mpi.world().rank() == 0) {
        System.err.println("working");
      }
      for (int i = 0; i < 3; i++) {
        mpi.world().allReduce(1.0, Op.SUM);
      }
    }
  }

  private static String only(JsonNode facts, String name) {
    assertThat(facts.get(name)).as(name).hasSize(1);
    return facts.get(name).get(0).get("value").asText();
  }
}
