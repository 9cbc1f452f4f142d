#include "launcher/options.h"

#include <getopt.h>

namespace rankgauge::launcher {

std::optional<Options> parseOptions(const Words& words) {
  const bool isRun = !words.empty() && words[0] == "run";
  if (!isRun && (words.empty() || words[0] != "probe")) return std::nullopt;
  const option known[] = {{"output", required_argument, nullptr, 'o'},
                          {"machine", required_argument, nullptr, 'm'},
                          {"libomp", no_argument, nullptr, 'l'},
                          {"counters", no_argument, nullptr, 'c'},
                          {"profile", no_argument, nullptr, 'p'},
                          {"stop-on-deadlock", no_argument, nullptr, 's'},
                          {}};
  std::vector<char*> argv = argvOf(words);
  const auto count = static_cast<int>(words.size());
  Options options;
  opterr = 0;
  // With the plus, all that follows the job's first word is the job's.
  for (int found = 0;
       (found = getopt_long(count, argv.data(), isRun ? "+o:" : "", known, nullptr)) != -1;) {
    const bool takesValue = found == 'o' || found == 'm';
    // In `run -o -- ./app`, the folder was forgotten.
    const bool lacksValue = takesValue && std::string(optarg).rfind("--", 0) == 0;
    if (found == '?' || lacksValue || ((takesValue || found == 's') && !isRun)) return std::nullopt;
    if (found == 'o') options.output = optarg + (words[optind - 1].rfind("-o=", 0) == 0 ? 1 : 0);
    if (found == 'm') options.machine = optarg;
    options.libomp |= found == 'l';
    options.counters |= found == 'c';
    options.stopsOnDeadlock |= found == 's';
    options.profile |= found == 'p';
  }
  options.command.assign(argv.begin() + optind, argv.end() - 1);
  if (isRun ? options.command.empty() : options.command.size() != 1) return std::nullopt;
  if (!isRun) options.output = options.command[0];
  return options;
}

}  // namespace rankgauge::launcher
