// Open MPI 4's mpirun exports to other nodes only the variables that it is told to. It has two
// lists for them, and aborts if both are used. Only mpirun knows which list the user's options and
// files have filled, so the probe adds its variables inside mpirun, when the lists are read.
#include <cstdlib>
#include <iterator>
#include <string>

#include "environment/probe_folder.h"
#include "environment/probe_variables.h"
#include "preload/redirection.h"

namespace rankgauge {
namespace {

int readListSetting(char* setting, char*** assignments);
int readTuneFiles(char*** assignments);

Redirection readers[] = {
    {"mca_base_var_process_env_list", RANKGAUGE_ENTRY(readListSetting), 0},
    {"mca_base_var_process_env_list_from_file", RANKGAUGE_ENTRY(readTuneFiles), 0}};

// The list is an array from malloc of NAME=VALUE strings from malloc, and a later one wins.
void addProbe(char**& assignments) {
  size_t count = 0;
  std::string preloaded;
  for (; assignments != nullptr && assignments[count] != nullptr; ++count) {
    if (strncmp(assignments[count], "LD_PRELOAD=", 11) == 0) preloaded = assignments[count];
  }
  for (const std::string& name : variablesForRanks()) {
    std::string assignment = name + "=" + getenv(name.c_str());
    if (name == "LD_PRELOAD" && !preloaded.empty()) {
      assignment = namesProbe(preloaded) ? preloaded : preloaded + ":" + preloadPath(probeFolder());
    }
    auto* longer = static_cast<char**>(realloc(assignments, (count + 2) * sizeof(char*)));
    if (longer == nullptr) return;
    assignments = longer;
    assignments[count++] = strdup(assignment.c_str());
    assignments[count] = nullptr;
  }
}

int readListSetting(char* setting, char*** assignments) {
  const int code = readers[0].originalAs<decltype(readListSetting)>()(setting, assignments);
  if (code == 0 && setting != nullptr) addProbe(*assignments);
  return code;
}

int readTuneFiles(char*** assignments) {
  const int code = readers[1].originalAs<decltype(readTuneFiles)>()(assignments);
  if (code == 0 && getenv("OMPI_MCA_mca_base_env_list") == nullptr) addProbe(*assignments);
  return code;
}

}  // namespace

void redirectOpenMpiLauncher(const LoadedObject& object) {
  if (canRedirect(object, readers[1])) redirect(object, readers, std::size(readers));
}

}  // namespace rankgauge
