package io.github.rankgauge.profile;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A native rank's stacks before their addresses have names, as stacks/address_tree.h packs them.
 */
record AddressTree(List<Node> nodes) {
  private static final int NODE_BYTES = 2 * Integer.BYTES + 4 * Long.BYTES;

  enum Kind {
    NAMED,
    NATIVE,
    PYTHON
  }

  /** The first node is the root. */
  record Node(int parent, Kind kind, String text, long place, long nanos, long nanosOnMainThread) {}

  static AddressTree unpack(byte[] packed) {
    ByteBuffer in = Packed.open(Packed.ADDRESSES, packed);
    String[] texts = Packed.strings(in);
    List<Node> nodes = new ArrayList<>();
    for (int count = Packed.count(in, NODE_BYTES); nodes.size() < count; ) {
      int parent = in.getInt();
      int kind = in.getInt();
      long text = in.getLong();
      boolean isRoot = nodes.isEmpty();
      Packed.require(
          kind >= 0
              && kind < Kind.values().length
              && (isRoot
                  || (parent >= 0 && parent < nodes.size() && text >= 0 && text < texts.length)),
          "a node has no parent or name");
      nodes.add(
          new Node(
              parent,
              Kind.values()[kind],
              isRoot ? "" : texts[(int) text],
              in.getLong(),
              in.getLong(),
              in.getLong()));
    }
    return new AddressTree(nodes);
  }
}
