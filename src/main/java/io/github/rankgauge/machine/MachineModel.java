package io.github.rankgauge.machine;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.storage.WholeFile;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;

/**
 * What a machine can deliver. Sizes are bytes and times seconds, both of one rank while all ranks
 * do the same.
 *
 * <pre>{@code
 * MachineModel model = MachineModel.on(world).upTo(1 << 24).stream().pingPong().model();
 * double seconds = model.pingPong(10_000);
 * }</pre>
 *
 * <p>A look-up throws {@link IllegalStateException} if its table was not made, and {@link
 * IllegalArgumentException} for a negative size.
 */
public final class MachineModel {
  static final String COPY = "stream.copy";
  static final String ADD = "stream.add";
  static final String LAUNCH = "launch";
  static final String PING_PONG = "pingpong";
  static final String REMOTE = "pingpong.remote";
  static final String HALO = "halo";
  static final String UPLOAD = "upload";
  static final String DOWNLOAD = "download";
  static final String DEVICE = "device.";

  private final Identity identity;
  private final Map<String, Table> tables;
  private final Map<String, String> warnings;
  private final String prefix;

  /** Whether each point of the host's STREAM tables has the time of a launch in it. */
  final boolean streamHasLaunch;

  MachineModel(
      Identity identity,
      Map<String, Table> tables,
      Map<String, String> warnings,
      String prefix,
      boolean streamHasLaunch) {
    this.streamHasLaunch = streamHasLaunch;
    this.identity = identity;
    this.tables = Collections.unmodifiableMap(new LinkedHashMap<>(tables));
    this.warnings = Collections.unmodifiableMap(new LinkedHashMap<>(warnings));
    this.prefix = prefix;
  }

  /** Measures every table with the defaults. Collective; every rank gets the same model. */
  public static MachineModel measure(Comm comm) {
    return on(comm).all().model();
  }

  /** Begins to measure chosen tables, on all ranks of a communicator. */
  public static Survey on(Comm comm) {
    return new Survey(new BenchmarkRanks(Objects.requireNonNull(comm, "The communicator is null")));
  }

  /** Begins to measure in this process alone, with no MPI. */
  public static Survey local() {
    return new Survey(new BenchmarkRanks(null));
  }

  /** Reads what {@link #save} or {@code rankgauge bench} has written. */
  public static MachineModel load(Path file) throws IOException {
    return MachineFile.read(file);
  }

  /** Writes the model as JSON. One rank calls it. */
  public void save(Path file) throws IOException {
    WholeFile.write(file, this::writeJson);
  }

  /** Writes what {@link #save} does, and leaves the writer open. */
  public void writeJson(Writer out) throws IOException {
    MachineFile.write(this, out);
  }

  /** Where and how it was measured. */
  public Identity identity() {
    return identity;
  }

  /** Reasons to doubt the figures, by id. */
  public Map<String, String> warnings() {
    return warnings;
  }

  /** All tables, by name. */
  public Map<String, Table> tables() {
    return tables;
  }

  /** The same model, whose look-ups and {@link #table} use the GPU's tables. */
  public MachineModel device() {
    return new MachineModel(identity, tables, warnings, DEVICE, streamHasLaunch);
  }

  /** Whether a table was made. */
  public boolean has(String name) {
    return tables.containsKey(prefix + name);
  }

  /** A table that was made. */
  public Table table(String name) {
    Table table = tables.get(prefix + name);
    if (table == null) {
      throw new IllegalStateException(
          "The model has no table '%s'; it has %s"
              .formatted(
                  prefix + name, tables.isEmpty() ? "none" : String.join(", ", tables.keySet())));
    }
    return table;
  }

  /**
   * A table with the launch taken off each time, but never more than 99% of that time. A STREAM
   * table that was timed without launches has none to take off.
   */
  public Table corrected(String name) {
    Table plain = table(name);
    boolean hasLaunch = streamHasLaunch || !plain.name().startsWith("stream.");
    MachineModel side = plain.name().startsWith(DEVICE) ? device() : this;
    double launch = hasLaunch ? side.launch() : 0;
    return new Table(
        plain.name() + ", latency-corrected",
        plain.transfers(),
        plain.points().stream().map(point -> point.less(launch)).toList());
  }

  /** The time to move so many bytes once, as the copy kernel does. */
  public double copy(long bytes) {
    return table(COPY).seconds(bytes) / 2;
  }

  /** The time to move so many bytes once, as the add kernel does. */
  public double add(long bytes) {
    return table(ADD).seconds(bytes) / 3;
  }

  /** The smaller of {@link #copy} and {@link #add}. */
  public double stream(long bytes) {
    return Math.min(copy(bytes), add(bytes));
  }

  /** As {@link #copy}, from the {@link #corrected} table. */
  public double correctedCopy(long bytes) {
    return corrected(COPY).seconds(bytes) / 2;
  }

  /** As {@link #add}, from the {@link #corrected} table. */
  public double correctedAdd(long bytes) {
    return corrected(ADD).seconds(bytes) / 3;
  }

  /** The smaller of {@link #correctedCopy} and {@link #correctedAdd}. */
  public double correctedStream(long bytes) {
    return Math.min(correctedCopy(bytes), correctedAdd(bytes));
  }

  /** The time of an empty native kernel. */
  public double launch() {
    return table(LAUNCH).seconds(0);
  }

  /** The time of a copy from pinned memory to the GPU. */
  public double upload(long bytes) {
    return device().table(UPLOAD).seconds(bytes);
  }

  /** The time of a copy from the GPU to pinned memory. */
  public double download(long bytes) {
    return device().table(DOWNLOAD).seconds(bytes);
  }

  /** A message's time within a node; between nodes if only that was measured. */
  public double pingPong(long bytes) {
    return link(false).seconds(bytes);
  }

  /** The time of an exchange with all neighbours, in which each message has this size. */
  public double halo(long bytes) {
    return table(HALO).seconds(bytes);
  }

  /**
   * A collective's time: from its own table if that was measured on so many ranks, and otherwise
   * from the ping-pong.
   */
  public double collective(Collective kind, int ranks, long bytes) {
    Table.requireSize(bytes);
    if (ranks < 1) {
      throw new IllegalArgumentException("A collective has at least one rank, not " + ranks);
    }
    return ranks == identity.ranks() && has(kind.table())
        ? table(kind.table()).seconds(bytes)
        : kind.estimate(link(ranks > identity.ranksPerNode()), ranks, bytes);
  }

  /** A lower bound for y = A x: each array moved once, one launch, and the halo exchange. */
  public double sparseProduct(SparseMatrix matrix) {
    return matrix.arrays().mapToDouble(this::correctedStream).sum()
        + launch()
        + (matrix.haloBytes() > 0 ? halo(matrix.haloBytes()) : 0);
  }

  /** The max-rate model, from the ping-pong and the halo. */
  public MaxRateFit maxRateFit() {
    return MaxRateFit.of(link(true), table(HALO), Math.max(1, identity.ranksPerNode()));
  }

  /** The identity, a line for each table, and the warnings. */
  @Override
  public String toString() {
    StringJoiner lines = new StringJoiner("\n");
    if (identity.ranks() > 0) {
      lines.add(identity.toString());
    }
    for (Table table : tables.values()) {
      long largest = table.last().bytes();
      double rate = table.bytesPerSecond(largest);
      lines.add(
          Units.format(
              "%-22s %9s%s",
              Printable.of(table.name()),
              Units.seconds(table.seconds(0)),
              rate > 0 && Double.isFinite(rate)
                  ? Units.format(
                      " at least, %9s a rank at %s",
                      Units.rate(rate), Units.bytes((double) largest))
                  : ""));
    }
    warnings.values().forEach(warning -> lines.add("Warning: " + Printable.of(warning)));
    return lines.toString();
  }

  private Table link(boolean remote) {
    return table(has(REMOTE) && (remote || !has(PING_PONG)) ? REMOTE : PING_PONG);
  }
}
