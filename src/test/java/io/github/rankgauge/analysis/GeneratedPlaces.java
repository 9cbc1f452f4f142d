package io.github.rankgauge.analysis;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Writes the files that a job's watchers would. As a program: {@code FOLDER RANKS}. */
public final class GeneratedPlaces {
  static final long SECOND = 1_000_000_000;

  private static final int RANKS_ON_NODE = 128;
  private static final int[] NEIGHBOURS = {-2500, -50, -1, 1, 50, 2500};

  private GeneratedPlaces() {}

  public static void main(String[] arguments) throws IOException {
    haloWithLateBarrier(
        Files.createDirectories(Path.of(arguments[0])), Integer.parseInt(arguments[1]));
  }

  /** Rank 7 has left an exchange out, and waits in a barrier. The others are in the exchange. */
  static void haloWithLateBarrier(Path folder, int size) throws IOException {
    IntFunction<Integer> stepOf = rank -> 100 + Math.abs(rank - 7);
    write(
        folder,
        size,
        rank -> {
          List<Object> operations = new ArrayList<>();
          List<Integer> channels = new ArrayList<>();
          for (int offset : NEIGHBOURS) {
            int peer = Math.floorMod(rank + offset, size);
            for (int isSend = 0; isSend < 2; isSend++) {
              channels.addAll(List.of(0, isSend, peer, 3, 0, stepOf.apply(rank), 0, 0));
              operations.add(
                  operation(isSend == 0 ? "receive" : "send", peer, 3, stepOf.apply(rank)));
            }
          }
          return rank == 7
              ? held(
                  rank,
                  size,
                  41,
                  channels,
                  call("MPI_Barrier", 90, false, List.of(operation("collective", -1, 0, 41))))
              : held(
                  rank, size, 40, channels, call("MPI_Waitall", 10 + rank % 20, false, operations));
        });
  }

  static Map<String, Object> operation(String kind, int peer, int tag, int ordinal) {
    return Map.of("kind", kind, "peer", peer, "tag", tag, "ordinal", ordinal, "bytes", 8000);
  }

  static Map<String, Object> call(
      String function, int line, boolean endsWithAny, List<?> operations) {
    return Map.of(
        "function",
        function,
        "site",
        "solve.c:" + line,
        "endsWithAny",
        endsWithAny,
        "operations",
        operations);
  }

  /** With no call, it computes. */
  static Map<String, Object> held(
      int rank, int size, int collectives, List<Integer> channels, Object... calls) {
    List<Integer> recent =
        IntStream.range(0, Math.min(collectives, 16)).mapToObj(any -> 0).toList();
    Map<String, Object> place = new HashMap<>();
    place.put("rank", rank);
    place.put("elapsed", 100 * SECOND);
    place.put("inMpi", 60 * SECOND);
    place.put("held", 50 * SECOND);
    place.put("activity", calls.length == 0 ? "computing" : "mpi");
    place.put("calls", calls);
    place.put("channels", channels);
    place.put(
        "communicators",
        List.of(
            Map.of(
                "id",
                1,
                "name",
                "MPI_COMM_WORLD",
                "rank",
                rank,
                "size",
                size,
                "counted",
                true,
                "collectives",
                collectives,
                "recent",
                recent),
            Map.of("id", 2 + rank, "name", "MPI_COMM_SELF", "size", 1, "counted", true)));
    return place;
  }

  static void write(Path folder, int size, IntFunction<Map<String, Object>> places)
      throws IOException {
    for (int first = 0; first < size; first += RANKS_ON_NODE) {
      new ObjectMapper()
          .writeValue(
              folder.resolve("snapshot-abc-" + first + ".places").toFile(),
              Map.of(
                  "format",
                  "rankgauge-places",
                  "formatVersion",
                  1,
                  "program",
                  "solve",
                  "worldSize",
                  size,
                  "writtenAt",
                  System.currentTimeMillis() * 1_000_000,
                  "period",
                  600 * SECOND,
                  "signatures",
                  List.of("MPI_Barrier"),
                  "ranks",
                  IntStream.range(first, Math.min(first + RANKS_ON_NODE, size))
                      .mapToObj(places)
                      .toList()));
    }
  }
}
