package io.github.rankgauge.profile;

import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.DirectBuffers;
import io.github.rankgauge.natives.NativeLibraries;
import io.github.rankgauge.natives.Recorder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The frames at all ranks' addresses. Each file's debug information is read once. */
final class CodeNames {
  /** By build id and path, and then by address. */
  private final Map<String, Map<Long, List<CodeFrame>>> files = new HashMap<>();

  void collect(AddressTree tree) {
    for (AddressTree.Node node : tree.nodes()) {
      if (node.kind() == AddressTree.Kind.NATIVE) {
        files
            .computeIfAbsent(node.text(), any -> new HashMap<>())
            .put(node.place(), new ArrayList<>());
      }
    }
  }

  void lookUp() throws IOException {
    for (var file : files.entrySet()) {
      NativeLibraries.loadCore();
      byte[] name = file.getKey().getBytes(StandardCharsets.UTF_8);
      long[] addresses = file.getValue().keySet().stream().mapToLong(Long::longValue).toArray();
      long[] text = new long[2];
      int error = Recorder.nameCode(name, name.length, addresses, addresses.length, text);
      String path = file.getKey().substring(file.getKey().indexOf('\t') + 1);
      if (error != 0) {
        throw new IOException("cannot read the names in " + path + ": " + Boot.errorText(error));
      }
      String answer = new String(DirectBuffers.takeBytes(text[0], text[1]), StandardCharsets.UTF_8);
      Iterator<String> fields = Arrays.asList(answer.split("\0", -1)).iterator();
      boolean isProgram = Boolean.parseBoolean(fields.next());
      for (List<CodeFrame> frames : file.getValue().values()) {
        for (int count = Integer.parseInt(fields.next()); count > 0; count--) {
          frames.add(
              CodeFrame.ofNative(
                  path, isProgram, fields.next(), fields.next(), Integer.parseInt(fields.next())));
        }
      }
    }
  }

  /** A function, and then those that were inlined there. */
  List<CodeFrame> framesOf(AddressTree.Node node) {
    int tab = node.text().indexOf('\t');
    return switch (node.kind()) {
      case NAMED -> List.of(CodeFrame.named(node.text()));
      case PYTHON ->
          List.of(
              CodeFrame.ofPython(
                  node.text().substring(0, Math.max(tab, 0)),
                  node.text().substring(tab + 1),
                  (int) node.place()));
      case NATIVE ->
          Objects.requireNonNull(files.getOrDefault(node.text(), Map.of()).get(node.place()));
    };
  }
}
