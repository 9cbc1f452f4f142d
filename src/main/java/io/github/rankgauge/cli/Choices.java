package io.github.rankgauge.cli;

import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.TypeConversionException;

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
          throw new TypeConversionException(
              "'" + text + "' is not one of " + String.join(", ", words));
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
