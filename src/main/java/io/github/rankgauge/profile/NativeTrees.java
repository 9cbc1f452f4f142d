package io.github.rankgauge.profile;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Turns a native rank's addresses into the call tree that its author would draw. */
final class NativeTrees {
  private static final String OFF_CPU = "[off the CPU]";
  private static final String IN_OPEN_MP = "[waiting in OpenMP]";

  /** The C library starts a process or a thread within so many frames. */
  private static final int START_FRAMES = 4;

  private final CallTree tree = new CallTree(Profiler.UNIT, Profile.MAIN_THREAD_WORK);

  /** By symbol, the node under which the main thread has run each body of an OpenMP construct. */
  private final Map<String, Integer> bodies = new HashMap<>();

  private NativeTrees() {}

  static CallTree of(AddressTree addresses, CodeNames names) {
    List<AddressTree.Node> nodes = addresses.nodes();
    List<List<CodeFrame>> frames = nodes.stream().map(names::framesOf).toList();
    NativeTrees named = new NativeTrees();
    // The main thread comes first, and tells where the others' work belongs.
    IntStream.range(1, nodes.size())
        .filter(node -> nodes.get(node).nanos() > 0)
        .boxed()
        .sorted(Comparator.comparingLong(node -> -nodes.get(node).nanosOnMainThread()))
        .forEachOrdered(
            leaf -> {
              Deque<List<CodeFrame>> stack = new ArrayDeque<>();
              for (int node = leaf; node != CallTree.ROOT; node = nodes.get(node).parent()) {
                stack.addFirst(frames.get(node));
              }
              named.add(stack.stream().flatMap(List::stream).toList(), nodes.get(leaf));
            });
    return named.tree;
  }

  private void add(List<CodeFrame> whole, AddressTree.Node leaf) {
    boolean isMain = leaf.nanosOnMainThread() > 0;
    List<CodeFrame> stack = withoutOpenMp(withoutStart(whole));
    if (!isMain && stack.get(0).name().equals(IN_OPEN_MP)) {
      return;
    }
    int node = CallTree.ROOT;
    String line = "";
    boolean hasOwnLine = false;
    for (CodeFrame frame : stack) {
      node = childOf(node, frame);
      boolean isOwn = !CodeFrame.isForeign(frame.name());
      if (frame.line() > 0 && (isOwn || !hasOwnLine)) {
        line = SourceLine.keyOf(frame.file(), frame.line(), tree.frame(node));
        hasOwnLine = isOwn;
      }
    }
    tree.add(node, 0, leaf.nanos());
    if (!Merger.isMpi(tree.frame(node))) {
      tree.add(node, 1, leaf.nanosOnMainThread());
      tree.addToLine(line, leaf.nanos());
    }
  }

  /** An OpenMP construct's body is part of the function that it is written in. */
  private int childOf(int parent, CodeFrame frame) {
    if (!FunctionNames.isOutlined(frame.symbol())) {
      return tree.child(parent, frame.name());
    }
    String key = frame.module() + frame.symbol();
    if (parent == CallTree.ROOT) {
      return bodies.computeIfAbsent(key, any -> tree.child(parent, frame.name()));
    }
    // These are named neither for their function nor for their program.
    boolean isNameless = frame.symbol().startsWith(".") || frame.symbol().startsWith("MAIN__");
    int node =
        isNameless || tree.frame(parent).equals(frame.name())
            ? parent
            : tree.child(parent, frame.name());
    bodies.putIfAbsent(key, node);
    return node;
  }

  private static List<CodeFrame> withoutStart(List<CodeFrame> stack) {
    if (stack.get(0).module().isEmpty()) {
      return stack;
    }
    int start = stack.get(0).isInCLibrary() ? 0 : 1;
    while (start < Math.min(stack.size(), START_FRAMES) && stack.get(start).isInCLibrary()) {
      start++;
    }
    return start == stack.size() || !stack.get(Math.max(0, start - 1)).isInCLibrary()
        ? stack
        : stack.subList(start, stack.size());
  }

  /** The runtime's frames go. Where it has called nothing of the program's, the thread waits. */
  private static List<CodeFrame> withoutOpenMp(List<CodeFrame> stack) {
    List<CodeFrame> kept = new ArrayList<>();
    int beforeRuntime = -1;
    for (CodeFrame frame : stack) {
      if (frame.isInOpenMp()) {
        beforeRuntime = beforeRuntime < 0 ? kept.size() : beforeRuntime;
        continue;
      } else if (!frame.isInCLibrary()
          && !frame.name().equals(OFF_CPU)
          && !frame.name().equals("[vdso]")) {
        beforeRuntime = -1;
      }
      kept.add(frame);
    }
    if (beforeRuntime >= 0) {
      kept.subList(beforeRuntime, kept.size()).clear();
      kept.add(CodeFrame.named(IN_OPEN_MP));
    }
    return kept;
  }
}
