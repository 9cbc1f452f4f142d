package io.github.rankgauge.analysis;

import io.github.rankgauge.profile.CallTree;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.profile.SourceLine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A function by its own time outside MPI. Only the command uses it.
 *
 * @param share of all sampled time
 * @param where its costliest line, or else its nearest caller that is the program's own or in
 *     another library; may be empty
 * @hidden
 */
public record HotFunction(String name, double share, String where) {
  private static final double LEAST_SHARE = 0.01;
  private static final int MOST = 10;

  /** The hottest first. */
  public static List<HotFunction> in(Profile profile) {
    Map<String, Long> own = new HashMap<>();
    Map<String, Integer> hottestNodes = new HashMap<>();
    for (int node = 1; node < profile.size(); node++) {
      long work = profile.exclusive(node, Profile.WORK).sum();
      own.merge(profile.frame(node), work, Long::sum);
      hottestNodes.merge(
          profile.frame(node),
          node,
          (old, next) -> work > profile.exclusive(old, Profile.WORK).sum() ? next : old);
    }
    Set<String> withLines =
        profile.lines().stream()
            .filter(SourceLine::isOwnCode)
            .map(SourceLine::function)
            .collect(Collectors.toSet());
    double total = (double) Math.max(1, profile.inclusive(CallTree.ROOT).sum());
    return own.entrySet().stream()
        .filter(function -> (double) function.getValue() >= LEAST_SHARE * total)
        .sorted(
            Map.Entry.<String, Long>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry.comparingByKey()))
        .limit(MOST)
        .map(
            function ->
                new HotFunction(
                    function.getKey(),
                    (double) function.getValue() / total,
                    whereOf(
                        profile,
                        hottestNodes.getOrDefault(function.getKey(), CallTree.ROOT),
                        withLines)))
        .toList();
  }

  private static String whereOf(Profile profile, int node, Set<String> withLines) {
    Optional<SourceLine> line =
        profile.lines().stream()
            .filter(any -> any.function().equals(profile.frame(node)))
            .findFirst();
    if (line.isPresent() && profile.isOwnCode(node)) {
      return "at " + line.get().site();
    }
    List<String> callers =
        IntStream.iterate(profile.parent(node), at -> at > CallTree.ROOT, profile::parent)
            .mapToObj(profile::frame)
            .filter(name -> !name.contains("+0x"))
            .toList();
    // A function such as memcpy says little, and so do its callers in the same library.
    String library = profile.frame(node).replaceFirst("^.* (?=\\[)", "");
    return Stream.of(
            callers.stream().filter(withLines::contains),
            callers.stream()
                .filter(name -> !name.endsWith(library) && !name.endsWith("[libc.so.6]")),
            callers.stream())
        .flatMap(names -> names)
        .findFirst()
        .map(caller -> "from " + caller)
        .orElse("");
  }
}
