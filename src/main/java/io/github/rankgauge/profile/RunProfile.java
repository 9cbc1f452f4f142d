package io.github.rankgauge.profile;

import io.github.rankgauge.storage.UnreadableFileException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The profile in a run's folder: the ranks' trees as the probe left them, or their merge. */
final class RunProfile {
  private RunProfile() {}

  static Profile in(Path folder) throws IOException {
    if (Files.exists(folder.resolve("stacks.bin"))) {
      return ofStacks(folder.resolve("stacks.bin"));
    } else if (!Files.exists(folder.resolve("profile.json"))) {
      throw new UnreadableFileException(
          folder.toAbsolutePath(),
          "has no profile: measure the job with rankgauge run --profile, and let it end normally");
    }
    return ProfileFile.read(ProfileFile.FORMAT.read(folder.resolve("profile.json")));
  }

  /** For each rank, a length and a packed tree. */
  static Profile ofStacks(Path file) throws IOException {
    Merger merger = new Merger(List.of(Profiler.UNIT));
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      int rank = 0;
      do {
        byte[] length = in.readNBytes(Integer.BYTES);
        Packed.require(length.length == Integer.BYTES, "it ends early");
        merger.add(
            rank++,
            CallTree.unpack(
                in.readNBytes(ByteBuffer.wrap(length).order(ByteOrder.LITTLE_ENDIAN).getInt())));
      } while (in.available() > 0);
    } catch (IllegalArgumentException damaged) {
      throw new UnreadableFileException(file, "cannot be read: " + damaged.getMessage());
    }
    return merger.finish();
  }
}
