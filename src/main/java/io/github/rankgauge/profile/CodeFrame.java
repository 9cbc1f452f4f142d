package io.github.rankgauge.profile;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A function on a sampled stack.
 *
 * @param name with its library in brackets, unless it is the program's own
 * @param symbol as the file has it
 * @param module the name of the program's or library's file; empty for Python
 * @param file of its source; empty if it is not known, and {@code line} is then 0
 */
record CodeFrame(String name, String symbol, String module, String file, int line) {
  private static final Pattern SYSTEM_FOLDER = Pattern.compile("(/usr)?/lib(64)?/");
  private static final Pattern SYSTEM_HEADER =
      Pattern.compile("^/usr/(include|lib)/|/include/c\\+\\+/");
  private static final Pattern PYTHON_LIBRARY =
      Pattern.compile(
          ".*-packages/([^/.]+).*|(?:.*/lib(?:64)?/python3[^/]*/.*|<(?!string>|stdin>).*|.*/bin/[^/.]+)");

  private static final Pattern C_LIBRARY = Pattern.compile("lib(c|pthread)[.-]");
  private static final Pattern OPEN_MP = Pattern.compile("lib(gomp|omp|iomp5)[.-]");

  static CodeFrame named(String name) {
    return new CodeFrame(name, name, "", "", 0);
  }

  /**
   * Code is the program's own if it is in the program's file, or has lines and is not the system's.
   */
  static CodeFrame ofNative(String path, boolean isProgram, String symbol, String file, int line) {
    String name = FunctionNames.of(symbol);
    String module = fileNameOf(path);
    if (module.equals("[vdso]")) {
      name = module;
    } else if (SYSTEM_HEADER.matcher(file).find()) {
      name += " [" + fileNameOf(file) + "]";
    } else if (!isProgram
        && !name.contains("+0x")
        && (line == 0 || SYSTEM_FOLDER.matcher(path).lookingAt())) {
      name += " [" + module + "]";
    }
    return new CodeFrame(name, symbol, module, file, line);
  }

  static CodeFrame ofPython(String function, String file, int line) {
    String[] folders =
        file.replaceFirst("^<(?:frozen )?([^ ]*).*>$", "$1")
            .replaceFirst("(/__(init|main)__)?\\.py$", "")
            .split("/", -1);
    String name = folders[folders.length - 1] + "." + function;
    Matcher library = PYTHON_LIBRARY.matcher(file);
    if (library.matches()) {
      name += " [" + (library.group(1) == null ? "python" : library.group(1)) + "]";
    }
    return new CodeFrame(name, function, "", file, Math.max(line, 0));
  }

  /** Of any frame's name: whether the user cannot change that code, or it is no function at all. */
  static boolean isForeign(String name) {
    return (name.endsWith("]") && !name.endsWith("[]")) || name.contains("+0x");
  }

  boolean isInCLibrary() {
    return C_LIBRARY.matcher(module).lookingAt();
  }

  boolean isInOpenMp() {
    return OPEN_MP.matcher(module).lookingAt();
  }

  private static String fileNameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
