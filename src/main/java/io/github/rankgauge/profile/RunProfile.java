package io.github.rankgauge.profile;

import io.github.rankgauge.profile.internal.NodeStacks;
import io.github.rankgauge.storage.UnreadableFileException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The profile in a run's folder: the ranks' trees as the probe or the watchers left them, or their
 * merge.
 */
final class RunProfile {
  private RunProfile() {}

  static Profile in(Path folder) throws IOException {
    Path merged = folder.resolve("profile.json");
    Path stacks = folder.resolve("stacks.bin");
    Path latest =
        Stream.concat(
                Stream.of(stacks, merged).filter(file -> file.toFile().exists()).limit(1),
                NodeStacks.in(folder, "").stream())
            .max(Comparator.comparingLong(file -> file.toFile().lastModified()))
            .orElseThrow(
                () ->
                    new UnreadableFileException(
                        folder.toAbsolutePath(),
                        "has no profile: measure the job with rankgauge run --profile"));
    if (latest.equals(merged)) {
      return ProfileFile.read(ProfileFile.FORMAT.read(merged));
    }
    return latest.equals(stacks) ? RankTrees.ofJob(stacks) : ofJobOf(latest);
  }

  /** With the files of the job's other nodes. */
  static Profile ofJobOf(Path ofNode) throws IOException {
    List<Path> all =
        NodeStacks.in(
            ofNode.toAbsolutePath().resolveSibling("."), NodeStacks.jobOf(ofNode).orElseThrow());
    return RankTrees.ofNodes(all.isEmpty() ? List.of(ofNode) : all);
  }
}
