package io.github.rankgauge.cli;

import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The words that a command takes for an enum, the same for parsing, errors and completion. */
final class Choices {
  private Choices() {}

  /** Makes the command take them in any letter case, and list them when it meets another. */
  static void teach(CommandLine command) {
    CommandSpec spec = command.getCommandSpec();
    spec.args().stream()
        .map(Choices::typeOf)
        .filter(Class::isEnum)
        .forEach(type -> register(command, type));
  }

  /** Makes them the candidates of the command's options, whose order is lost. */
  static void offer(CommandLine command) {
    CommandSpec spec = command.getCommandSpec();
    for (OptionSpec option : List.copyOf(spec.options())) {
      if (typeOf(option).isEnum()) {
        List<String> words = wordsOf(spec, typeOf(option));
        spec.remove(option).addOption(option.toBuilder().completionCandidates(words).build());
      }
    }
  }

  /** The error's message. Picocli takes a wrong word in a list of parameters for one too many. */
  static String explain(ParameterException wrong) {
    CommandSpec spec = wrong.getCommandLine().getCommandSpec();
    if (wrong instanceof UnmatchedArgumentException extra && !extra.isUnknownOption()) {
      for (ArgSpec parameter : spec.positionalParameters()) {
        if (parameter.isMultiValue() && typeOf(parameter).isEnum()) {
          return notAmong(extra.getUnmatched().get(0), wordsOf(spec, typeOf(parameter)));
        }
      }
    }
    return String.valueOf(wrong.getMessage());
  }

  private static String notAmong(String text, List<String> words) {
    return "'" + text + "' is not one of " + String.join(", ", words);
  }

  private static <T> void register(CommandLine command, Class<T> type) {
    List<String> words = wordsOf(command.getCommandSpec(), type);
    command.registerConverter(
        type,
        text -> {
          String word = spelled(text.strip());
          for (T constant : type.getEnumConstants()) {
            if (words.contains(word) && spelled(constant).equals(word)) {
              return constant;
            }
          }
          throw new TypeConversionException(notAmong(text, words));
        });
  }

  private static List<String> wordsOf(CommandSpec command, Class<?> type) {
    List<?> constants = List.of(type.getEnumConstants());
    for (CommandSpec mixin : command.mixins().values()) {
      if (type == Output.Format.class && mixin.userObject() instanceof Output output) {
        constants = output.formats();
      }
    }
    return constants.stream().map(Choices::spelled).toList();
  }

  private static Class<?> typeOf(ArgSpec argument) {
    return argument.auxiliaryTypes()[0];
  }

  private static String spelled(Object constant) {
    return constant.toString().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
