package io.github.rankgauge.launch;

import io.github.rankgauge.internal.IoErrors;
import io.github.rankgauge.internal.Printable;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.Diag;
import jdk.jshell.EvalException;
import jdk.jshell.JShell;
import jdk.jshell.JShellException;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import jdk.jshell.SourceCodeAnalysis.Completeness;
import jdk.jshell.SourceCodeAnalysis.CompletionInfo;
import jdk.jshell.UnresolvedReferenceException;
import jdk.jshell.VarSnippet;
import jdk.jshell.execution.DirectExecutionControl;
import jdk.jshell.spi.ExecutionControl;
import jdk.jshell.spi.ExecutionControlProvider;
import jdk.jshell.spi.ExecutionEnv;

/**
 * Runs JShell scripts on the caller's thread, up to the first error. The JDK's tool cannot: it goes
 * on after an error, and does not tell its caller of one.
 */
public final class ShellScripts implements AutoCloseable {
  private static final String BUILT_IN_FOLDER = "jrt:/jdk.jshell/jdk/jshell/tool/resources/";
  private static final String EXIT_CODE = "rankgaugeExitCode";

  /** They change nothing but what the prompt shows. */
  private static final Set<String> FOR_THE_PROMPT =
      Set.of("/set", "/list", "/vars", "/methods", "/types", "/imports", "/history", "/help");

  private final JShell shell = JShell.builder().executionEngine(new OnThisThread(), null).build();
  private final Deque<Path> open = new ArrayDeque<>();
  private final PrintWriter err;
  private OptionalInt exitCode = OptionalInt.empty();

  /** An error in a script. Its message may have several lines. */
  public static final class Failure extends Exception {
    private static final long serialVersionUID = 1;

    Failure(String place, String reason) {
      super(place + ": " + reason);
    }
  }

  private static final class OnThisThread implements ExecutionControlProvider {
    @Override
    public String name() {
      return "rankgauge";
    }

    @Override
    public ExecutionControl generate(ExecutionEnv environment, Map<String, String> parameters) {
      return new DirectExecutionControl();
    }
  }

  /** Warnings go to {@code err}. */
  public ShellScripts(PrintWriter err) {
    this.err = err;
    shell.addToClasspath(System.getProperty("java.class.path"));
  }

  /** Runs JShell's usual imports, a prelude and the scripts. Returns the code of an /exit, or 0. */
  public int run(String prelude, List<Path> scripts) throws Failure {
    open("shell", builtIn("DEFAULT"));
    runText("the prelude", prelude);
    for (int i = 0; i < scripts.size() && exitCode.isEmpty(); i++) {
      open("shell", scripts.get(i));
    }
    return exitCode.orElse(0);
  }

  @Override
  public void close() {
    shell.close();
  }

  private static Path builtIn(String name) {
    return Path.of(URI.create(BUILT_IN_FOLDER + name + ".jsh"));
  }

  private void open(String place, Path script) throws Failure {
    if (open.contains(script)) {
      throw new Failure(place, script + " opens itself");
    }
    open.push(script);
    try {
      runText(script.toString(), new String(Files.readAllBytes(script), StandardCharsets.UTF_8));
    } catch (IOException unreadable) {
      throw new Failure(place, "cannot read the script " + script + ": " + IoErrors.of(unreadable));
    }
    open.pop();
  }

  private void runText(String name, String text) throws Failure {
    List<String> lines = text.lines().toList();
    String unfinished = "";
    String place = name;
    for (int i = 0; i < lines.size() && exitCode.isEmpty(); i++) {
      String line = lines.get(i);
      place = unfinished.isEmpty() ? name + ":" + (i + 1) : place;
      if (unfinished.isEmpty() && line.strip().matches("/[^/*].*")) {
        runCommand(place, line.strip());
      } else {
        unfinished = runWholeSnippets(place, unfinished + line + "\n");
      }
    }
    if (!unfinished.isEmpty()) {
      throw new Failure(place, "the script ends before this statement does");
    }
  }

  /** Returns the rest, which needs more lines. */
  private String runWholeSnippets(String place, String source) throws Failure {
    for (String rest = source; ; ) {
      CompletionInfo next = shell.sourceCodeAnalysis().analyzeCompletion(rest);
      if (next.completeness() == Completeness.EMPTY) {
        return "";
      } else if (next.completeness() == Completeness.UNKNOWN) {
        evaluate(place, rest);
        return "";
      } else if (!next.completeness().isComplete()) {
        return rest;
      }
      evaluate(place, next.source());
      rest = next.remaining();
    }
  }

  private void runCommand(String place, String line) throws Failure {
    String command = line.split("\\s", 2)[0];
    String argument = line.substring(command.length()).strip();
    if (command.equals("/exit") || command.equals("/ex")) {
      String code = argument.isEmpty() ? "0" : argument;
      List<SnippetEvent> events = evaluate(place, "int " + EXIT_CODE + " = " + code + ";");
      exitCode = OptionalInt.of(Integer.parseInt(events.get(0).value()));
    } else if (command.equals("/open")) {
      boolean isBuiltIn = argument.matches("[A-Z_]+") && Files.exists(builtIn(argument));
      open(place, isBuiltIn ? builtIn(argument) : Path.of(argument));
    } else if (FOR_THE_PROMPT.contains(command)) {
      err.println(
          "rankgauge: warning: "
              + Printable.of(place + ": " + command)
              + " is for the prompt, and is skipped");
    } else {
      throw new Failure(
          place, "a script may use /open and /exit, but not " + command + ". CLASSPATH adds jars.");
    }
  }

  private List<SnippetEvent> evaluate(String place, String source) throws Failure {
    List<SnippetEvent> events = shell.eval(source);
    for (SnippetEvent event : events) {
      JShellException thrown = event.exception();
      if (thrown != null) {
        throw new Failure(place, describe(thrown));
      } else if (event.causeSnippet() == null && hasFailed(event)) {
        throw new Failure(place, compilerErrors(event.snippet()));
      }
    }
    return events;
  }

  /** A method or a class may name what is defined later, but a variable would get no value. */
  private static boolean hasFailed(SnippetEvent event) {
    return event.status() == Snippet.Status.REJECTED
        || (event.snippet() instanceof VarSnippet && !event.status().isDefined());
  }

  private String compilerErrors(Snippet snippet) {
    String errors =
        shell
            .diagnostics(snippet)
            .filter(Diag::isError)
            .map(diagnostic -> diagnostic.getMessage(Locale.ROOT))
            .collect(Collectors.joining("\n"));
    return (errors.isEmpty() && snippet instanceof VarSnippet variable
            ? undefined(variable)
            : errors)
        + "\n"
        + snippet.source().strip();
  }

  private String undefined(DeclarationSnippet snippet) {
    return shell
        .unresolvedDependencies(snippet)
        .collect(Collectors.joining(", ", snippet.name() + " needs what is not defined: ", ""));
  }

  private String describe(Throwable thrown) {
    StringBuilder text = new StringBuilder();
    if (thrown instanceof UnresolvedReferenceException unresolved) {
      text.append(undefined(unresolved.getSnippet()));
    } else if (thrown instanceof EvalException original) {
      text.append(original.getExceptionClassName());
      text.append(thrown.getMessage() == null ? "" : ": " + thrown.getMessage());
    }
    for (StackTraceElement frame : thrown.getStackTrace()) {
      // A snippet's own frames have no class, and a statement's has no name worth showing.
      String method = frame.getMethodName();
      if (!method.isEmpty() && !method.equals("do_it$")) {
        text.append("\n\tat ").append(frame.getClassName().isEmpty() ? method : frame);
      }
    }
    Throwable cause = thrown.getCause();
    return text + (cause == null ? "" : "\nCaused by: " + describe(cause));
  }
}
