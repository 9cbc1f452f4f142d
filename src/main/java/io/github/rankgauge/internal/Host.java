package io.github.rankgauge.internal;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What Linux tells of this machine. A container may hide any of it. */
public final class Host {
  private static final String CPUS = "/sys/devices/system/cpu/";

  /**
   * A cache for data.
   *
   * @param cpus those that share it, such as {@code 0-3}
   */
  public record Cache(int level, long bytes, String cpus) {}

  private Host() {}

  /** The node's name, as a run spells it. */
  public static String name() {
    return ascii(read("/proc/sys/kernel/hostname").orElse("unknown"));
  }

  /** The processor's name as a run spells it, or empty. */
  public static String processor() {
    return ascii(find("/proc/cpuinfo", "model name\\s*:\\s*(.*)").orElse(""));
  }

  /** The CPUs that this thread may run on. */
  public static List<Integer> allowedCpus() {
    String all = "0-" + (Runtime.getRuntime().availableProcessors() - 1);
    return Ranges.numbersIn(
        find("/proc/thread-self/status", "Cpus_allowed_list:\\s*(.*)").orElse(all));
  }

  /** A CPU's core, named by the first of its hardware threads. */
  public static int coreOf(int cpu) {
    return read(CPUS + "cpu" + cpu + "/topology/thread_siblings_list")
        .flatMap(siblings -> Ranges.numbersIn(siblings).stream().findFirst())
        .orElse(cpu);
  }

  /** A CPU's caches, the nearest first. */
  public static List<Cache> cachesOf(int cpu) {
    List<Cache> caches = new ArrayList<>();
    for (int index = 0; ; index++) {
      String folder = CPUS + "cpu" + cpu + "/cache/index" + index + "/";
      Optional<String> kibibytes = find(folder + "size", "([0-9]+)K");
      if (kibibytes.isEmpty()) {
        return caches;
      } else if (!read(folder + "type").orElse("").equals("Instruction")) {
        caches.add(
            new Cache(
                Integer.parseInt(read(folder + "level").orElse("0")),
                Long.parseLong(kibibytes.get()) << 10,
                read(folder + "shared_cpu_list").orElse("")));
      }
    }
  }

  /** The bytes that can be had without swapping, and within the job's control groups. */
  public static long freeMemory() {
    long ofMachine =
        find("/proc/meminfo", "MemAvailable:\\s*([0-9]+) kB")
            .map(kibibytes -> Long.parseLong(kibibytes) << 10)
            .orElse(Long.MAX_VALUE);
    return Math.min(
        ofMachine,
        Math.min(
            leftInGroups("0::", "/sys/fs/cgroup", "memory.max"),
            leftInGroups("[0-9]+:memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes")));
  }

  private static long leftInGroups(String controller, String root, String limitFile) {
    long left = Long.MAX_VALUE;
    Path group = Path.of(root + find("/proc/self/cgroup", controller + "([ -~]*)").orElse(""));
    for (; group != null && group.startsWith(root); group = group.getParent()) {
      Optional<String> limit = find(group + "/" + limitFile, "([0-9]{1,18})");
      if (limit.isPresent()) {
        String used = find(group + "/memory.stat", "(?:anon|total_rss) ([0-9]+)").orElse("0");
        left = Math.min(left, Math.max(0, Long.parseLong(limit.get()) - Long.parseLong(used)));
      }
    }
    return left;
  }

  /** The group of the first line that matches. */
  private static Optional<String> find(String file, String line) {
    return read(file)
        .flatMap(text -> Pattern.compile("(?m)^" + line + "$").matcher(text).results().findFirst())
        .map(match -> match.group(1));
  }

  private static Optional<String> read(String file) {
    try {
      return Optional.of(Files.readString(Path.of(file), StandardCharsets.ISO_8859_1).strip());
    } catch (IOException hidden) {
      return Optional.empty();
    }
  }

  private static String ascii(String text) {
    return text.replaceAll("\\P{ASCII}", "?");
  }
}
