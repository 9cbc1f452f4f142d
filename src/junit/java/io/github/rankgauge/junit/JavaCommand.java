package io.github.rankgauge.junit;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Starts JVMs that see this one's classes. */
final class JavaCommand {
  private final List<String> words = new ArrayList<>();

  /** The class path goes into a file, since it may be too long for a command. */
  JavaCommand(Path folder, boolean assertions) throws IOException {
    String path = System.getProperty("java.class.path");
    String modules = System.getProperty("jdk.module.path");
    path += modules == null ? "" : File.pathSeparator + modules;
    Path file = folder.resolve("class-path");
    Files.writeString(
        file,
        "-cp \"" + path.replace("\\", "\\\\").replace("\"", "\\\"") + "\"\n",
        Charset.forName(System.getProperty("native.encoding")));
    // Through env, because Open MPI 4 rewrites the arguments of a program that is called java.
    words.addAll(
        List.of("env", Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    words.addAll(
        List.of("@" + file, "--enable-native-access=ALL-UNNAMED", assertions ? "-ea" : "-da"));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(
            option ->
                option.matches(
                    "--enable-preview|--add-(opens|exports|modules)=(java|jdk)\\..*|-D(?!jdk\\.module\\.).*"))
        .forEach(words::add);
  }

  List<String> of(List<String> options, Class<?> main, Object... arguments) {
    return Stream.of(
            words.stream(),
            options.stream(),
            Stream.of(main.getName()),
            Stream.of(arguments).map(String::valueOf))
        .flatMap(part -> part)
        .toList();
  }
}
