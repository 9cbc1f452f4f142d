package io.github.rankgauge.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A real process with a time limit, whose MPI talks over shared memory and loopback alone. */
public final class Job {
  public static final Path PROJECT = Path.of("").toAbsolutePath();
  public static final String RANKGAUGE = PROJECT.resolve("target/bin/rankgauge").toString();
  public static final String CLI_JAR = PROJECT.resolve("target/rankgauge-cli.jar").toString();

  private static final int LIMIT_SECONDS = Integer.getInteger("limit", 180);
  private static final Map<String, String> LOCAL_MPI =
      Map.of(
          "OMPI_ALLOW_RUN_AS_ROOT", "1",
          "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
          "OMPI_MCA_pml", "ob1",
          "OMPI_MCA_btl", "self,vader",
          "OMPI_MCA_osc", "sm,pt2pt",
          "OMPI_MCA_oob_tcp_if_include", "lo",
          "OMPI_MCA_rmaps_base_oversubscribe", "1");

  private final ProcessBuilder builder;
  private final Path streams;
  private Process process;
  private boolean mayDeadlock;
  private int limitSeconds = LIMIT_SECONDS;

  public record Result(int exitCode, String out, String err) {
    public Result succeeded() {
      assertThat(exitCode).as("exit code of a job that printed:%n%s%n%s", out, err).isZero();
      return this;
    }

    public JsonNode json() throws IOException {
      return new ObjectMapper().readTree(succeeded().out);
    }
  }

  private Job(Path folder, List<String> command) throws IOException {
    streams = Files.createTempDirectory(PROJECT.resolve("target"), "job");
    builder = new ProcessBuilder(command).directory(folder.toFile());
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("RANKGAUGE_.*|SLURM_.*|CLASSPATH|.*JAVA.*_OPTIONS"));
    builder.environment().putAll(LOCAL_MPI);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.redirectOutput(streams.resolve("out").toFile());
    builder.redirectError(streams.resolve("err").toFile());
    input("");
  }

  /** Each part is a word, or a list of words. */
  public static Job in(Path folder, Object... parts) throws IOException {
    return new Job(folder, words(parts));
  }

  public static List<String> words(Object... parts) {
    List<String> words = new ArrayList<>();
    for (Object part : parts) {
      if (part instanceof List<?> list) {
        words.addAll(words(list.toArray()));
      } else {
        words.add(part.toString());
      }
    }
    return words;
  }

  public static List<String> mpirun(int ranks) {
    return Site.OPEN_MPI_4.launch(ranks);
  }

  /** The command, with arguments that have no spaces. */
  public static List<String> rankgauge(String arguments) {
    return words(RANKGAUGE, List.of(arguments.split(" ")));
  }

  public static List<String> measured(String folder) {
    return words(RANKGAUGE, "run", "-o", folder, "--");
  }

  public static List<String> jvm(Object... arguments) {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    return words(
        java, "--enable-native-access=ALL-UNNAMED", "-XX:-UsePerfData", List.of(arguments));
  }

  public static List<String> java(Class<?> main, Object... arguments) {
    return jvm("-cp", System.getProperty("java.class.path"), main.getName(), List.of(arguments));
  }

  public static Path compile(Path folder, String name, String... options) throws Exception {
    return Site.OPEN_MPI_4.compile(folder, name, options);
  }

  public static JsonNode report(Path run) throws Exception {
    return in(PROJECT, RANKGAUGE, "report", run, "--format", "json").run().json();
  }

  public Job with(String variable, Object value) {
    builder.environment().put(variable, value.toString());
    return this;
  }

  public Job with(Map<String, String> variables) {
    builder.environment().putAll(variables);
    return this;
  }

  /** For a whole build, which takes longer than any MPI job. */
  public Job patiently() {
    limitSeconds = 4 * LIMIT_SECONDS;
    return this;
  }

  /** Any other job fails its test if {@code run} tells of a deadlock. */
  public Job mayDeadlock() {
    mayDeadlock = true;
    return this;
  }

  /** For a test that has failed while its job runs. */
  public void kill() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }

  public Job input(String text) throws IOException {
    builder.redirectInput(Files.writeString(streams.resolve("in"), text).toFile());
    return this;
  }

  public Result run() throws Exception {
    start();
    return await();
  }

  public long start() throws IOException {
    process = builder.start();
    return process.pid();
  }

  public Result await() throws Exception {
    boolean ended = HungLauncher.waitFor(process, limitSeconds);
    if (!ended) {
      kill();
    }
    Result result = new Result(process.waitFor(), take("out"), take("err"));
    take("in");
    Files.delete(streams);
    assertThat(ended).as("%s ended in time; %s", builder.command(), result).isTrue();
    if (!mayDeadlock) {
      assertThat(result.err()).doesNotContain("rankgauge: deadlock");
    }
    return result;
  }

  private String take(String stream) throws IOException {
    String text = new String(Files.readAllBytes(streams.resolve(stream)), StandardCharsets.UTF_8);
    Files.delete(streams.resolve(stream));
    return text;
  }
}
