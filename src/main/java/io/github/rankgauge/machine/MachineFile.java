package io.github.rankgauge.machine;

import io.github.rankgauge.storage.Fields;
import io.github.rankgauge.storage.FileFormat;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A model's file; see docs/files.md. Only the tables' sizes and times must be there. */
final class MachineFile {
  private static final FileFormat FORMAT = new FileFormat("rankgauge-machine", 1);

  private static final double LONGEST_SECONDS = 1e9;

  private MachineFile() {}

  static void write(MachineModel model, Writer out) throws IOException {
    List<Fields> warnings = new ArrayList<>();
    model.warnings().forEach((id, text) -> warnings.add(Fields.of("id", id).with("message", text)));
    Fields tables = new Fields();
    for (Table table : model.tables().values()) {
      tables.put(
          table.name(), Fields.of("transfers", table.transfers()).with("points", table.points()));
    }
    FORMAT.write(
        out,
        Fields.of("machine", model.identity())
            .with("warnings", warnings)
            .with("streamHasLaunch", model.streamHasLaunch)
            .with("tables", tables));
  }

  static MachineModel read(Path file) throws UnreadableFileException {
    JsonValue top = FORMAT.read(file);
    Map<String, Table> tables = new LinkedHashMap<>();
    for (var table : top.get("tables").members().entrySet()) {
      tables.put(table.getKey(), readTable(table.getKey(), table.getValue()));
    }
    Map<String, String> warnings = new LinkedHashMap<>();
    if (!top.get("warnings").isAbsent()) {
      for (JsonValue warning : top.get("warnings").elements()) {
        warnings.put(warning.get("id").text(), warning.get("message").text());
      }
    }
    boolean hasLaunch = top.get("streamHasLaunch").truthOr(true);
    return new MachineModel(
        readIdentity(top.get("machine").orEmpty()), tables, warnings, "", hasLaunch);
  }

  private static Table readTable(String name, JsonValue table) throws UnreadableFileException {
    List<JsonValue> entries = table.get("points").elements();
    if (entries.isEmpty() || entries.size() > Table.MOST_POINTS) {
      throw table.get("points").damage("does not have 1 to 10,000 entries");
    }
    Map<Long, Point> bySize = new TreeMap<>();
    for (JsonValue entry : entries) {
      Point point =
          new Point(
              entry.get("bytes").count(),
              entry.get("seconds").amount(),
              amountOr(entry.get("spread"), 0));
      if (point.seconds() > LONGEST_SECONDS) {
        throw entry.get("seconds").damage("is past the limit of 1e9");
      } else if (bySize.put(point.bytes(), point) != null) {
        throw entry.get("bytes").damage("is the size of an earlier point");
      }
    }
    return new Table(
        name,
        amountOr(table.get("transfers"), StreamKernel.transfersOf(name)),
        List.copyOf(bySize.values()));
  }

  private static Identity readIdentity(JsonValue machine) throws UnreadableFileException {
    Map<String, Long> caches = new LinkedHashMap<>();
    for (var cache : machine.get("caches").orEmpty().members().entrySet()) {
      caches.put(cache.getKey(), cache.getValue().count());
    }
    return new Identity(
        machine.get("written").textOr(""),
        machine.get("hosts").texts(),
        machine.get("cpu").textOr(""),
        caches,
        smallCount(machine.get("ranks")),
        smallCount(machine.get("ranksPerNode")),
        smallCount(machine.get("threads")),
        machine.get("binding").texts(),
        machine.get("vectors").textOr(""),
        machine.get("mpi").textOr(""),
        machine.get("jvm").textOr(""),
        machine.get("device").textOr(""));
  }

  private static double amountOr(JsonValue value, double otherwise) throws UnreadableFileException {
    return value.isAbsent() ? otherwise : value.amount();
  }

  private static int smallCount(JsonValue value) throws UnreadableFileException {
    if (value.countOr(0) > Integer.MAX_VALUE) {
      throw value.damage("is past the limit of " + Integer.MAX_VALUE);
    }
    return (int) value.countOr(0);
  }
}
