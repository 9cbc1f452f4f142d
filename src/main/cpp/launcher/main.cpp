// The rankgauge command. It does `run` and `probe` itself, so that neither a shell nor a JVM stands
// between the user and the job, and hands all else to Java.
#include <exception>

#include "launcher/commands.h"
#include "launcher/java.h"
#include "launcher/options.h"

int main(int count, char** arguments) {
  using namespace rankgauge::launcher;
  Words words(arguments + 1, arguments + count);
  try {
    // `java -jar` becomes this program for the same two commands, and names its JVM and class path.
    const bool fromJava = words.size() > 3 && words[0] == "--from-java";
    const Java java = fromJava ? Java(words[1], words[2]) : Java::besideLauncher();
    if (fromJava) words.erase(words.begin(), words.begin() + 3);
    if (const std::optional<Options> options = parseOptions(words)) {
      return words[0] == "run" ? run(*options, java) : probe(*options);
    }
    if (fromJava) throw UsageError("wrong options (see rankgauge " + words[0] + " --help)");
    java.become(words);
  } catch (const std::exception& failure) {
    tell(failure.what());
  }
  return 2;
}
