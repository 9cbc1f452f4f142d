package io.github.rankgauge.monitor;

import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.natives.NativeLibraries;
import io.github.rankgauge.natives.Recorder;
import io.github.rankgauge.run.RankTable;
import java.nio.LongBuffer;
import java.util.List;
import java.util.Map;

/** Made-up readings, as the recorder would give them. */
public final class Readings {
  private Readings() {}

  public record Device(long id, long kernels, long copies) {}

  public static Totals totalsOf(Map<String, Long> rank, Device... devices) {
    return of("r", rank, List.of(devices)).totals();
  }

  static RegionReading of(String region, Map<String, Long> rank, List<Device> devices) {
    NativeLibraries.loadCore();
    LongBuffer words = LongBuffer.allocate(Recorder.readingLength());
    RankTable.KEYS.forEach(key -> words.put(rank.getOrDefault(key, 0L)));
    words.put(devices.size());
    devices.forEach(device -> words.put(0).put(device.id).put(device.kernels).put(device.copies));
    return new RegionReading(region, words.array());
  }
}
