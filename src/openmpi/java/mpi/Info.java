package mpi;

import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.MpiException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hints, as keys and values. */
public final class Info implements Freeable, Cloneable {
  private @Nullable Map<String, String> hints;

  public Info() throws MPIException {
    this(Map.of());
    MPI.mpi();
  }

  Info(@Nullable Map<String, String> hints) {
    this.hints = hints == null ? null : Collections.synchronizedMap(new LinkedHashMap<>(hints));
  }

  public void set(String key, String value) throws MPIException {
    MPI.run(
        () -> {
          if (value.isEmpty() || value.length() >= MPI.MAX_INFO_VAL) {
            throw new MpiException(
                "A hint's value cannot have " + value.length() + " characters",
                ErrorClass.INFO_VALUE);
          }
          entries().put(checked(key), value);
        });
  }

  public @Nullable String get(String key) throws MPIException {
    return MPI.get(() -> Optional.ofNullable(entries().get(checked(key)))).orElse(null);
  }

  public void delete(String key) throws MPIException {
    MPI.run(
        () -> {
          if (entries().remove(checked(key)) == null) {
            throw new MpiException("There is no hint " + key, ErrorClass.INFO_NOKEY);
          }
        });
  }

  public int size() throws MPIException {
    return MPI.get(() -> entries().size());
  }

  public String getKey(int i) throws MPIException {
    return MPI.get(
        () ->
            entries().keySet().stream()
                .skip(i)
                .findFirst()
                .orElseThrow(() -> new MpiException("There is no hint " + i, ErrorClass.INFO_KEY)));
  }

  public Info dup() throws MPIException {
    return MPI.get(() -> new Info(entries()));
  }

  @Override
  public Info clone() {
    try {
      return dup();
    } catch (MPIException failure) {
      throw new IllegalStateException(failure.getMessage(), failure);
    }
  }

  @Override
  public void free() throws MPIException {
    MPI.run(this::entries);
    hints = null;
  }

  public boolean isNull() {
    return hints == null;
  }

  /** What Open MPI's launcher has told this process. */
  static Info ofEnvironment() {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("command", System.getProperty("sun.java.command", "java").split(" ", -1)[0]);
    Map<String, String> variables =
        Map.of(
            "argv",
            "OMPI_ARGV",
            "maxprocs",
            "OMPI_MCA_orte_ess_num_procs",
            "ompi_num_apps",
            "OMPI_NUM_APP_CTX",
            "ompi_first_rank",
            "OMPI_FIRST_RANKS",
            "ompi_np",
            "OMPI_APP_CTX_NUM_PROCS");
    variables.forEach(
        (key, name) ->
            Optional.ofNullable(System.getenv(name)).ifPresent(value -> facts.put(key, value)));
    facts.put("arch", System.getProperty("os.arch").replace("amd64", "x86_64"));
    facts.put("wdir", System.getProperty("user.dir"));
    return new Info(facts);
  }

  static Map<String, String> hintsOf(@Nullable Info info) {
    return info == null || info.hints == null ? Map.of() : info.hints;
  }

  private Map<String, String> entries() {
    if (hints == null) {
      throw new MpiException("The info is null, or has been freed", ErrorClass.INFO);
    }
    return hints;
  }

  private static String checked(String key) {
    if (key.isEmpty() || key.length() >= MPI.MAX_INFO_KEY) {
      throw new MpiException(
          "A hint's key cannot have " + key.length() + " characters", ErrorClass.INFO_KEY);
    }
    return key;
  }
}
