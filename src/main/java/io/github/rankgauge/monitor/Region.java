package io.github.rankgauge.monitor;

import io.github.rankgauge.natives.NativeLibraries;
import io.github.rankgauge.natives.Recorder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A named part of a program, whose visits add up. Regions may nest, overlap and recurse, on any
 * thread, with or without MPI. They record only while a {@link Monitor} is open or the program runs
 * under {@code rankgauge run}.
 */
public final class Region {
  private static final int GLOBAL = 0;
  private static final int MAX_NAME_BYTES = 1 << 16;
  private static final Map<String, Region> NAMED = new ConcurrentHashMap<>();

  final int id;

  private final String name;
  private final Scope scope = new Scope();

  /** A visit that ends with a try-with-resources. */
  public final class Scope implements AutoCloseable {
    private Scope() {}

    /** Stops the region. */
    @Override
    public void close() {
      stop();
    }
  }

  private Region(String name) {
    byte[] utf8 = name.getBytes(StandardCharsets.UTF_8);
    if (utf8.length > MAX_NAME_BYTES) {
      throw new IllegalArgumentException(
          "A region's name may have 65,536 bytes, not " + utf8.length);
    }
    if (!StandardCharsets.UTF_8.newEncoder().canEncode(name)) {
      throw new IllegalArgumentException("The region's name has half of a surrogate pair: " + name);
    }
    NativeLibraries.loadCore();
    this.name = name;
    id = Recorder.regionId(utf8, utf8.length);
    if (id < 0) {
      throw new IllegalStateException(
          "No room for the region " + name + ": a process may have 65,536");
    }
  }

  /** The region of that name, made on first use. Ranks match their regions by name. */
  public static Region named(String name) {
    return NAMED.computeIfAbsent(
        Objects.requireNonNull(name, "The region's name is null"), Region::new);
  }

  /**
   * The region {@code Global}, which covers the whole measurement and cannot be started or reset.
   */
  public static Region global() {
    return named("Global");
  }

  /** The region's name. */
  public String name() {
    return name;
  }

  /** Starts the region, until the result is closed. */
  public Scope enter() {
    start();
    return scope;
  }

  /**
   * Begins a visit on this thread. If it is inside already, its visit lasts until the last stop.
   */
  public void start() {
    if (!Recorder.startRegion(ownId())) {
      throw new IllegalStateException("The recorder has no memory left to start " + this);
    }
  }

  /**
   * Ends this thread's visit; if it has none, the newest of another thread.
   *
   * @throws IllegalStateException if the region is not open
   */
  public void stop() {
    if (!Recorder.stopRegion(ownId())) {
      throw new IllegalStateException("Cannot stop " + this + ", which is not open");
    }
  }

  /**
   * Adds to the bytes that the region has read from memory and written to it, so that a report can
   * show its bandwidth. Count as STREAM does: each array once for reading, and once for writing.
   */
  public void moved(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException(this + " cannot move " + bytes + " bytes");
    }
    Recorder.addMovedBytes(ownId(), bytes);
  }

  /** Forgets what this process has measured in the region. If it is open, it counts on from now. */
  public void reset() {
    Recorder.resetRegion(ownId());
  }

  @Override
  public String toString() {
    return "Region[" + name + "]";
  }

  private int ownId() {
    if (id == GLOBAL) {
      throw new IllegalStateException(
          "Global is the whole measurement. Give your region another name.");
    }
    return id;
  }
}
