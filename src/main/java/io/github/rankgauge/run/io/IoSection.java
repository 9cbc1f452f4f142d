package io.github.rankgauge.run.io;

import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.run.FileUse;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Reads the section {@code io}, which run/io_section.cpp writes. */
final class IoSection {
  private IoSection() {}

  /** The costliest first. A report has the list {@code files} at its top. */
  static List<FileUse> read(JsonValue top, int worldSize) throws UnreadableFileException {
    JsonValue list = (top.get("io").isAbsent() ? top : top.get("io")).get("files");
    List<FileUse> files = new ArrayList<>();
    for (JsonValue file : list.elementsOrNone()) {
      JsonValue ranks = file.get("ranks");
      files.add(
          new FileUse(
              file.get("path").text(),
              Ranges.parse(ranks.text(), worldSize)
                  .filter(any -> any.size() > 0)
                  .orElseThrow(() -> ranks.damage("is not a set of the job's ranks")),
              file.get("readBytes").count(),
              file.get("writtenBytes").count(),
              file.get("reads").count(),
              file.get("writes").count(),
              file.get("syncs").count(),
              file.get("opens").count(),
              file.get("time").count(),
              file.get("syncTime").count()));
    }
    files.sort(Comparator.comparingLong(FileUse::time).reversed());
    return files;
  }
}
