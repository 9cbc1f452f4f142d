package io.github.rankgauge.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.memory.internal.Struct;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.monitor.internal.DeviceRecord;
import io.github.rankgauge.monitor.internal.NodeRecord;
import io.github.rankgauge.monitor.internal.RankRecord;
import io.github.rankgauge.monitor.internal.UseInRow;
import io.github.rankgauge.natives.NativeLibraries;
import io.github.rankgauge.natives.Recorder;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LayoutTest {
  @Test
  void theJavaRecordsAreTheNativeStructs() {
    NativeLibraries.loadCore();
    assertThat(Recorder.describeRecords().replace("int64_t", "long").lines())
        .containsExactly(
            describe(RankRecord.class),
            describe(Totals.class),
            describe(DeviceRecord.class),
            describe(NodeRecord.class),
            describe(UseInRow.class));
  }

  private static String describe(Class<? extends Record> type) {
    Struct struct = Struct.of(type);
    return struct.fields().stream()
        .map(field -> " " + field.name() + ":" + field.layout() + "@" + field.offset())
        .collect(Collectors.joining("", struct + " " + struct.bytes(), ""));
  }
}
