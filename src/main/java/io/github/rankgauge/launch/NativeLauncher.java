package io.github.rankgauge.launch;

import io.github.rankgauge.internal.IoErrors;
import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.NativeLibraries;
import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The native program that does {@code run} and {@code probe}. It usually starts Java; under {@code
 * java -jar} the JVM becomes it instead.
 */
public final class NativeLauncher {
  private NativeLauncher() {}

  /** Hands it the whole command line. Returns only if that fails, with the reason. */
  public static String takeOver(List<String> commandLine) {
    String home = System.getProperty("java.home");
    String classPath = System.getProperty("java.class.path");
    try {
      Path program = NativeLibraries.unpackLauncher();
      byte[] arguments =
          RawArguments.after(
              List.of("rankgauge", "--from-java", home + "/bin/java", classPath), commandLine);
      List<String> jvmFiles = new ArrayList<>(List.of(new File(home).getCanonicalPath() + "/"));
      for (String entry : classPath.split(":", -1)) {
        if (new File(entry).isFile()) {
          jvmFiles.add(new File(entry).getCanonicalPath());
        }
      }
      byte[] files = (String.join("\0", jvmFiles) + "\0").getBytes(Charset.defaultCharset());
      int error =
          Boot.becomeProgram(program.toString(), arguments, arguments.length, files, files.length);
      return "cannot start the launcher: " + Boot.errorText(error);
    } catch (IOException failure) {
      return "cannot start the launcher: " + IoErrors.of(failure);
    }
  }
}
