// The probe is preloaded into mpirun, srun and sbatch too. There it finds options that would keep
// it from reaching the ranks, and works around them or warns before the job starts.
#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "base/text.h"
#include "environment/facts.h"
#include "environment/probe_folder.h"
#include "environment/probe_variables.h"
#include "recorder/clock.h"

namespace rankgauge {
namespace {

using Words = std::vector<std::string>;

// Each value of an option, given as the next word or after an equals sign.
Words valuesOf(const Words& words, const std::string& option) {
  Words values;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i] == option && i + 1 < words.size()) values.push_back(words[i + 1]);
    if (startsWith(words[i], option + "=")) {
      values.push_back(words[i].substr(option.size() + 1));
    }
  }
  return values;
}

bool has(const Words& words, const char* word) {
  return std::any_of(words.begin(), words.end(), [word](const std::string& other) {
    return strcasecmp(other.c_str(), word) == 0;
  });
}

bool replacesProbe(const std::string& assignment) {
  return startsWith(assignment, "LD_PRELOAD=") && !namesProbe(assignment);
}

// A list as Slurm's --export and Hydra's -genvlist take it.
bool passesProbe(const std::string& list) {
  const Words items = split(list, ",\"'");
  if (std::any_of(items.begin(), items.end(), replacesProbe)) return false;
  return has(items, "ALL") || (list.find("LD_PRELOAD") != list.npos && has(items, kOutputVariable));
}

void explainBlockingOption(const std::string& option, const std::string& remedy) {
  explainUnmeasured(option + " keeps the probe from the ranks. " + remedy);
}

std::string namesForRanks() {
  std::string names;
  for (const std::string& name : variablesForRanks()) appendToList(names, name);
  return names;
}

// Hydra tells the ranks nothing that is sure to differ from one launch to the next.
void nameLaunch() {
  char program[PATH_MAX] = {};
  if (readlink("/proc/self/exe", program, sizeof program - 1) < 0 ||
      strstr(program, "hydra") == nullptr)
    return;
  const std::string name = std::to_string(getpid()) + "-" + std::to_string(nanosOf(CLOCK_REALTIME));
  setenv(kLaunchVariable, name.c_str(), 1);
}

void checkMpirun(const Words& words) {
  nameLaunch();
  bool inArguments = false;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& option = words[i];
    // A program's own arguments last until a colon.
    inArguments = option != ":" &&
                  (inArguments || (isRegularFile(option) && access(option.c_str(), X_OK) == 0));
    if (inArguments) continue;
    std::string value = i + 1 < words.size() ? words[i + 1] : "";
    const bool isHydras = option == "-genv" || option == "-env";
    if (isHydras && value == "LD_PRELOAD" && i + 2 < words.size()) value += "=" + words[i + 2];
    if ((isHydras || option == "-x") && replacesProbe(value)) {
      explainBlockingOption(option + " LD_PRELOAD",
                            "Set LD_PRELOAD for Rankgauge instead, which adds to it");
    } else if (option == "-genvnone" || option == "-envnone" ||
               ((option == "-genvlist" || option == "-envlist") && !passesProbe(value))) {
      explainBlockingOption(option, "List " + namesForRanks() + " in -genvlist");
    }
  }
}

// In a job from `sbatch --export=NONE`, these variables tell srun to pass nothing on.
void checkSrun(const Words& words) {
  for (const char* setting : {"SLURM_EXPORT_ENV", "SRUN_EXPORT_ENV"}) {
    const char* given = getenv(setting);
    if (given == nullptr || passesProbe(given)) continue;
    std::string list;
    std::string preloaded = "LD_PRELOAD=" + preloadPath(probeFolder());
    for (const std::string& item : split(given, ",")) {
      if (replacesProbe(item)) {
        preloaded = item + ":" + preloadPath(probeFolder());
      } else if (item == "LD_PRELOAD") {
        preloaded = item;
      } else if (!has({item}, "NONE") && !has({item}, "NIL")) {
        list += item + ",";
      }
    }
    for (const std::string& name : variablesForRanks()) {
      if (name != "LD_PRELOAD") list += name + ",";
    }
    setenv(setting, (list + preloaded).c_str(), 1);
  }
  const Words lists = valuesOf(words, "--export");
  if (!lists.empty() && !passesProbe(lists.front())) {
    explainBlockingOption("srun's --export", "List " + namesForRanks() + " there");
  }
}

// The words of the #SBATCH lines at the top of a script.
void addDirectives(const std::string& path, Words& words) {
  FILE* script = isRegularFile(path) ? fopen(path.c_str(), "re") : nullptr;
  if (script == nullptr) return;
  for (char line[4096]; fgets(line, sizeof line, script) != nullptr;) {
    const Words parts = split(line, " \t\r\n");
    if (!parts.empty() && parts[0][0] != '#') break;
    if (!parts.empty() && parts[0] == "#SBATCH")
      words.insert(words.end(), parts.begin(), parts.end());
  }
  fclose(script);
}

void checkSbatch(const Words& arguments) {
  // In the order of their precedence.
  Words words = arguments;
  if (const char* list = getenv("SBATCH_EXPORT")) words.insert(words.end(), {"--export", list});
  for (const std::string& argument : arguments) addDirectives(argument, words);
  const Words lists = valuesOf(words, "--export");
  if (!lists.empty() && !passesProbe(lists.front())) {
    explainBlockingOption("sbatch's --export",
                          "Put 'rankgauge run --' before srun in the batch script");
  } else if (!has(words, "--wait") && std::count(words.begin(), words.end(), "-W") == 0) {
    leaveMark(kSubmittedMark);
  }
}

// glibc gives a constructor the program's arguments.
__attribute__((constructor)) void checkLauncher(int count, char** arguments) {
  if (count < 1 || getenv(kOutputVariable) == nullptr) return;
  const char* slash = strrchr(arguments[0], '/');
  const std::string name = slash == nullptr ? arguments[0] : slash + 1;
  void (*check)(const Words&) = name == "srun"     ? checkSrun
                                : name == "sbatch" ? checkSbatch
                                                   : nullptr;
  if (startsWith(name, "mpirun") || startsWith(name, "mpiexec") || name == "orterun") {
    check = checkMpirun;
  }
  if (check == nullptr) return;
  leaveMark(kLaunchedMark);
  check(Words(arguments + 1, arguments + count));
}

}  // namespace
}  // namespace rankgauge
