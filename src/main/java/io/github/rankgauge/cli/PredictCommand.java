package io.github.rankgauge.cli;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.machine.MachineModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "predict",
    description = "Look up a time in a model from rankgauge bench. It prints seconds first.",
    footer = {"%nExample:", "  rankgauge predict machine.json pingpong 100K"},
    sortOptions = false)
final class PredictCommand extends Subcommand {

  @Parameters(index = "0", paramLabel = "MACHINE.json", description = "The model.")
  private Path file = Path.of("");

  @Parameters(
      index = "1",
      paramLabel = "TABLE",
      description = "A table's name, or stream for the time to move the bytes once.")
  private String table = "";

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "SIZE",
      converter = SizeParser.class,
      description = "Bytes, such as 8, 64K or 1M. A launch needs none.")
  private @Nullable Long size;

  @Option(names = "--latency-corrected", description = "Take the launch off the table's times.")
  private boolean corrected;

  @Override
  public Integer call() throws IOException {
    MachineModel model = MachineModel.load(file);
    String name = model.has(table) ? table : table.strip().toLowerCase(Locale.ROOT);
    boolean needsSize =
        model.has(name) ? model.table(name).last().bytes() > 0 : name.endsWith("stream");
    if (size == null && needsSize) {
      throw CommandException.wrongUsage("give a SIZE for " + table);
    } else if (corrected && model.has(name) && name.matches("pingpong.*|halo|collective.*")) {
      warn(name + " has no launch in it, so the corrected time means little");
    }
    double seconds;
    try {
      seconds = lookUp(model, name, size == null ? 0 : size);
    } catch (IllegalStateException missing) {
      throw CommandException.wrongUsage(file + ": " + missing.getMessage());
    }
    model.warnings().values().forEach(this::warn);
    spec.commandLine()
        .getOut()
        .println(Units.format("%.6e s (%s)", seconds, Units.seconds(seconds)));
    return ExitCode.OK;
  }

  private double lookUp(MachineModel model, String name, long bytes) {
    if (name.equals("stream") || name.equals("device.stream")) {
      MachineModel side = name.equals("stream") ? model : model.device();
      return corrected ? side.correctedStream(bytes) : side.stream(bytes);
    }
    return (corrected ? model.corrected(name) : model.table(name)).seconds(bytes);
  }
}
