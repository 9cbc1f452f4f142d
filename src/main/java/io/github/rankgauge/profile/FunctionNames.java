package io.github.rankgauge.profile;

import java.util.regex.Pattern;

/** Turns a demangled symbol into the name that its language gives the function. */
final class FunctionNames {
  /** What compilers add to a part or a copy of a function. */
  private static final Pattern SUFFIX =
      Pattern.compile("(?: \\[clone .*|(?<=\\w)\\.[\\w.]+|\\[abi:\\w+])");

  /** Of gfortran, Intel and Flang. */
  private static final Pattern IN_MODULE =
      Pattern.compile("__(\\w+?)_MOD_(\\w+)|([a-z]\\w*?)_mp_(\\w+)_|_QM([a-z_0-9]+)P(\\w+)");

  private static final Pattern EXTERNAL = Pattern.compile("([a-z][a-z_0-9]*[a-z0-9])_|_QP(\\w+)");
  private static final Pattern OPERATOR =
      Pattern.compile("(?<!\\w)operator(?:\\(\\)|[<>=-]+| [\\w: *&]+)");
  private static final Pattern OUTLINED =
      Pattern.compile("\\._omp_fn\\.|omp_outlined|\\.\\.omp_par|DIR\\.OMP\\.");

  private FunctionNames() {}

  static String of(String symbol) {
    if (symbol.contains("+0x")) {
      return symbol;
    }
    String name =
        withoutBrackets(
            SUFFIX.matcher(symbol).replaceAll("").replace("(anonymous namespace)::", ""));
    if (IN_MODULE.matcher(name).matches()) {
      return IN_MODULE.matcher(name).replaceFirst("$1$3$5::$2$4$6");
    } else if (EXTERNAL.matcher(name).matches()) {
      return name.replaceFirst("^_QP|_$", "");
    }
    return name.isEmpty() ? symbol : name;
  }

  /** Whether it is the body of an OpenMP construct. */
  static boolean isOutlined(String symbol) {
    return OUTLINED.matcher(symbol).find();
  }

  /**
   * Drops C++'s template arguments, parameters and qualifiers, and the type of a template's result.
   */
  private static String withoutBrackets(String name) {
    StringBuilder kept = new StringBuilder();
    var operator = OPERATOR.matcher(name).useTransparentBounds(true);
    int depth = 0;
    for (int at = 0; at < name.length(); at++) {
      char letter = name.charAt(at);
      if (letter == 'o' && operator.region(at, name.length()).lookingAt()) {
        kept.append(depth == 0 ? operator.group().replace(' ', '\t') : "");
        at = operator.end() - 1;
      } else if (letter == '<' || letter == '(') {
        depth++;
      } else if (letter == '>' || letter == ')') {
        depth = Math.max(0, depth - 1);
      } else if (depth == 0) {
        kept.append(letter);
      }
    }
    String plain = kept.toString().replaceAll(" (const|volatile|&&?)(?![\\w])", "").strip();
    return plain.substring(plain.lastIndexOf(' ') + 1).replace('\t', ' ');
  }
}
