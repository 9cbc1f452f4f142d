package io.github.rankgauge.run;

import io.github.rankgauge.internal.Units;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** How one GPU spent a region's elapsed time. The components' names are keys of JSON and CSV. */
public record DeviceSummary(
    String host,
    String uuid,
    int firstRank,
    int numRanks,
    long gpuUsefulTime,
    long gpuCommunicationTime,
    long gpuInactiveTime) {
  private record Place(int node, UUID uuid) {}

  /** Such as {@code rank 3} or {@code 2 ranks}. */
  public String users() {
    return numRanks == 1 ? "rank " + firstRank : Units.count(numRanks, "rank");
  }

  /** In the order of their first ranks. */
  public static List<DeviceSummary> of(Run run, RegionResult region) {
    Map<Place, List<DeviceUse>> devices = new LinkedHashMap<>();
    for (DeviceUse use : region.devices()) {
      Place place = new Place(run.nodeOfRank().get(use.rank()), use.uuid());
      devices.computeIfAbsent(place, added -> new ArrayList<>()).add(use);
    }
    return devices.values().stream()
        .map(uses -> of(run, uses, region.totals().elapsedTime()))
        .toList();
  }

  /** Ranks may have overlapped on a device, so their sums are capped as the fold caps them. */
  private static DeviceSummary of(Run run, List<DeviceUse> uses, long elapsed) {
    long kernels = 0;
    long copies = 0;
    for (DeviceUse use : uses) {
      kernels += Math.min(use.gpuUsefulTime(), elapsed - kernels);
      copies += Math.min(use.gpuCommunicationTime(), elapsed - copies);
    }
    copies = Math.min(copies, elapsed - kernels);
    DeviceUse first = uses.get(0);
    return new DeviceSummary(
        run.hostOf(first.rank()),
        first.uuid().toString(),
        first.rank(),
        uses.size(),
        kernels,
        copies,
        elapsed - kernels - copies);
  }
}
