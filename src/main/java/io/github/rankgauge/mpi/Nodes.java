package io.github.rankgauge.mpi;

import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Which of a communicator's ranks share a node. Nodes are numbered in the order of their first
 * ranks.
 *
 * @param id this rank's node
 * @param count the number of nodes
 * @param idOfRank each rank's node
 */
public record Nodes(int id, int count, List<Integer> idOfRank) {
  static Nodes of(Communicator comm) {
    try (Communicator all = comm.privateCopy();
        Communicator node = all.splitByNode();
        Call call = comm.call()) {
      long leader = node.share(comm.rank())[0];
      Map<Long, Integer> ids = new HashMap<>();
      List<Integer> idOfRank =
          Arrays.stream(all.share(leader))
              .mapToObj(first -> ids.computeIfAbsent(first, unseen -> ids.size()))
              .toList();
      return new Nodes(idOfRank.get(comm.rank()), ids.size(), idOfRank);
    }
  }
}
