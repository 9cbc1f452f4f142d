package io.github.rankgauge.profile;

import io.github.rankgauge.internal.Units;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One rank's calling contexts, each with its own, exclusive, value of some metrics. Nodes are
 * numbered from the root, 0, and a parent's number is below its children's. There may be 20
 * million.
 */
public final class CallTree {
  /** The node above all stacks. */
  public static final int ROOT = 0;

  static final int MOST_NODES = 20_000_000;

  private static final String ROOT_FRAME = "[all]";
  private static final int FIRST_CAPACITY = 64;

  private final List<String> metrics;
  private final List<String> names = new ArrayList<>();
  private final Map<String, Integer> idOfName = new HashMap<>();
  private final long[][] values;
  private int[] parents = new int[FIRST_CAPACITY];
  private int[] frames = new int[FIRST_CAPACITY];
  private int size = 1;

  /** The first metric outside MPI, by {@link SourceLine#keyOf}. */
  private final Map<String, Long> lines = new HashMap<>();

  /** The nodes by parent and frame, with open addressing. 0 is free, since the root is no child. */
  private int[] slots = new int[2 * FIRST_CAPACITY];

  /** Just the root. The first metric is the one that views show, and is named by its unit. */
  public CallTree(String... metrics) {
    this.metrics = List.of(metrics);
    if (Set.copyOf(this.metrics).size() < metrics.length) {
      throw new IllegalArgumentException("Two metrics have the same name: " + this.metrics);
    }
    values = new long[metrics.length][FIRST_CAPACITY];
    parents[ROOT] = -1;
    frames[ROOT] = idOf(ROOT_FRAME);
  }

  /**
   * Reads what {@link #pack} has made; throws {@link IllegalArgumentException} if it is damaged.
   */
  public static CallTree unpack(byte[] packed) {
    ByteBuffer in = Packed.open(Packed.TREE, packed);
    String[] metrics = Packed.strings(in);
    String[] names = Packed.strings(in);
    long nodeBytes = 2L * Integer.BYTES + (long) Long.BYTES * metrics.length;
    int[] nodes = new int[Packed.count(in, nodeBytes)];
    Packed.require(nodes.length > 0, "its length is wrong");
    CallTree tree = new CallTree(metrics);
    int[] ids = Arrays.stream(names).mapToInt(tree::idOf).toArray();
    for (int i = 0; i < nodes.length; i++) {
      int parent = in.getInt();
      int name = in.getInt();
      Packed.require(
          i == ROOT || (parent >= 0 && parent < i && name >= 0 && name < ids.length),
          "a node has no parent or name");
      nodes[i] = i == ROOT ? ROOT : tree.childById(nodes[parent], ids[name]);
      for (int metric = 0; metric < metrics.length; metric++) {
        tree.add(nodes[i], metric, in.getLong());
      }
    }
    String[] lines = in.hasRemaining() ? Packed.strings(in) : new String[0];
    Packed.require(in.remaining() == (long) Long.BYTES * lines.length, "its length is wrong");
    for (String line : lines) {
      tree.addToLine(line, in.getLong());
    }
    return tree;
  }

  /** The names of its metrics. */
  public List<String> metrics() {
    return metrics;
  }

  /** The number of nodes. */
  public int size() {
    return size;
  }

  /** A node's parent; -1 for the root. */
  public int parent(int node) {
    return parents[Objects.checkIndex(node, size)];
  }

  /** A node's function. */
  public String frame(int node) {
    return names.get(frames[Objects.checkIndex(node, size)]);
  }

  /** The frames from below the root down to a node. */
  public List<String> path(int node) {
    Deque<String> stack = new ArrayDeque<>();
    for (int at = node; at != ROOT; at = parent(at)) {
      stack.addFirst(frame(at));
    }
    return List.copyOf(stack);
  }

  /** A node's own value. */
  public long value(int node, int metric) {
    return values[metric][Objects.checkIndex(node, size)];
  }

  /** The node for a call from another, which is made if it is new. */
  public int child(int parent, String frame) {
    return childById(
        Objects.checkIndex(parent, size), idOf(Objects.requireNonNull(frame, "The frame is null")));
  }

  /** Adds to a node's own value. */
  public void add(int node, int metric, long value) {
    long sum = value(node, metric) + value;
    if (value < 0 || sum < 0) {
      throw new IllegalArgumentException(
          value < 0 ? "The value " + value + " is negative" : "A sum exceeds 63 bits");
    }
    values[metric][node] = sum;
  }

  /** Adds a value of each metric to a stack, whose outermost frame comes first. */
  public void add(List<String> stack, long... ofMetrics) {
    if (ofMetrics.length != metrics.size()) {
      throw new IllegalArgumentException("Give a value for each of " + metrics);
    }
    int node = ROOT;
    for (String frame : stack) {
      node = child(node, frame);
    }
    for (int metric = 0; metric < ofMetrics.length; metric++) {
      add(node, metric, ofMetrics[metric]);
    }
  }

  /** Adds the nodes and values of a tree with the same metrics. Returns this. */
  public CallTree merge(CallTree other) {
    if (!other.metrics.equals(metrics)) {
      throw new IllegalArgumentException("The metrics " + other.metrics + " are not " + metrics);
    }
    int[] places = include(other);
    for (int metric = 0; metric < values.length; metric++) {
      for (int node = 0; node < places.length; node++) {
        add(places[node], metric, other.values[metric][node]);
      }
    }
    addLinesOf(other);
    return this;
  }

  /** The whole tree as bytes, with a checksum. */
  public byte[] pack() {
    List<List<byte[]>> tables =
        Stream.of(metrics, names, List.copyOf(lines.keySet()))
            .map(
                table -> table.stream().map(name -> name.getBytes(StandardCharsets.UTF_8)).toList())
            .toList();
    long textBytes =
        tables.stream()
            .flatMap(List::stream)
            .mapToLong(text -> (long) Integer.BYTES + text.length)
            .sum();
    ByteBuffer out =
        Packed.begin(
            Packed.TREE,
            4 * Integer.BYTES
                + (long) Long.BYTES * lines.size()
                + textBytes
                + size * (2L * Integer.BYTES + (long) Long.BYTES * values.length));
    putStrings(out, tables.get(0));
    putStrings(out, tables.get(1));
    out.putInt(size);
    for (int node = 0; node < size; node++) {
      out.putInt(parents[node]).putInt(frames[node]);
      for (long[] metric : values) {
        out.putLong(metric[node]);
      }
    }
    putStrings(out, tables.get(2));
    lines.values().forEach(out::putLong);
    return Packed.end(out);
  }

  private static void putStrings(ByteBuffer out, List<byte[]> table) {
    out.putInt(table.size());
    table.forEach(text -> out.putInt(text.length).put(text));
  }

  @Override
  public String toString() {
    return "CallTree[" + Units.count(size, "node") + " of " + String.join(", ", metrics) + "]";
  }

  /** An empty key stands for no line. */
  void addToLine(String key, long value) {
    if (!key.isEmpty() && value > 0) {
      lines.merge(key, value, Long::sum);
    }
  }

  void addLinesOf(CallTree other) {
    Map.copyOf(other.lines).forEach(this::addToLine);
  }

  /** A tree with a node below the root for each line. */
  CallTree byLine(String metric) {
    CallTree flat = new CallTree(metric);
    lines.forEach((key, value) -> flat.add(List.of(key), value));
    return flat;
  }

  /** Adds another tree's nodes, with no values. Returns each one's number here. */
  int[] include(CallTree other) {
    int[] ids = List.copyOf(other.names).stream().mapToInt(this::idOf).toArray();
    int[] places = new int[other.size];
    for (int node = 1; node < places.length; node++) {
      places[node] = childById(places[other.parents[node]], ids[other.frames[node]]);
    }
    return places;
  }

  /** The same nodes with no metrics, depth first and by name, so that equal trees number alike. */
  CallTree canonical() {
    CallTree sorted = new CallTree();
    names.stream().sorted().forEachOrdered(sorted::idOf);
    int[] ids = names.stream().mapToInt(sorted::idOf).toArray();
    long[] byName =
        IntStream.range(1, size)
            .mapToLong(node -> (long) ids[frames[node]] << Integer.SIZE | node)
            .toArray();
    Arrays.sort(byName);
    int[] firstChild = new int[size];
    int[] nextSibling = new int[size];
    for (int i = byName.length - 1; i >= 0; i--) {
      int node = (int) byName[i];
      nextSibling[node] = firstChild[parents[node]];
      firstChild[parents[node]] = node;
    }
    int[] places = new int[size];
    for (int node = firstChild[ROOT]; node != ROOT; ) {
      places[node] = sorted.childById(places[parents[node]], ids[frames[node]]);
      int next = firstChild[node];
      for (; next == ROOT && node != ROOT; node = parents[node]) {
        next = nextSibling[node];
      }
      node = next;
    }
    return sorted;
  }

  /** For each node, whether a test holds for its frame or for one above it. */
  boolean[] within(Predicate<String> test) {
    boolean[] ofName = new boolean[names.size()];
    IntStream.range(0, ofName.length).forEach(name -> ofName[name] = test.test(names.get(name)));
    boolean[] within = new boolean[size];
    for (int node = 1; node < size; node++) {
      within[node] = within[parents[node]] || ofName[frames[node]];
    }
    return within;
  }

  private int idOf(String name) {
    Integer known = idOfName.get(name);
    if (known != null) {
      return known;
    }
    idOfName.put(name, names.size());
    names.add(name);
    return names.size() - 1;
  }

  private int childById(int parent, int frame) {
    int slot = slotOf(parent, frame);
    if (slots[slot] != 0) {
      return slots[slot];
    } else if (size == MOST_NODES) {
      throw new IllegalArgumentException("The profile is past the limit of 20 million nodes");
    } else if (size == parents.length) {
      grow();
      slot = slotOf(parent, frame);
    }
    parents[size] = parent;
    frames[size] = frame;
    slots[slot] = size;
    return size++;
  }

  private int slotOf(int parent, int frame) {
    long hash = (parent * 0x9E3779B97F4A7C15L + frame) * 0xC2B2AE3D27D4EB4FL;
    int slot = (int) (hash >>> Integer.SIZE) & (slots.length - 1);
    while (slots[slot] != 0 && (parents[slots[slot]] != parent || frames[slots[slot]] != frame)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  private void grow() {
    parents = Arrays.copyOf(parents, 2 * size);
    frames = Arrays.copyOf(frames, 2 * size);
    Arrays.setAll(values, metric -> Arrays.copyOf(values[metric], 2 * size));
    slots = new int[4 * size];
    for (int node = 1; node < size; node++) {
      slots[slotOf(parents[node], frames[node])] = node;
    }
  }
}
