#include "launcher/job_environment.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <link.h>

#include "base/files.h"
#include "base/text.h"
#include "environment/probe_variables.h"

namespace rankgauge::launcher {
namespace {

constexpr const char* kInjectionLibrary = "librankgauge_injection.so";
// Open MPI 5 passes the variables that match these patterns to other nodes.
constexpr const char* kPatterns = "PMIX_MCA_pmdl_ompi_include_envars";

std::string setting(const char* name) { return trimmed(variable(name), " \t\r\n"); }

bool matches(const std::string& value, const char* pattern) {
  return fnmatch(pattern, value.c_str(), FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

void checkSetting(const char* name, const char* pattern, const char* allowed) {
  const std::string value = setting(name);
  if (value.empty() || matches(value, pattern)) return;
  throw UsageError(std::string(name) + " is '" + value + "', and may be " + allowed);
}

std::string findLibomp() {
  const std::string chosen = setting("RANKGAUGE_LIBOMP");
  std::string failure;
  for (const std::string& name :
       chosen.empty() ? Words{"libomp.so.5", "libomp.so", "libiomp5.so"} : Words{chosen}) {
    link_map* loaded = nullptr;
    void* library = dlopen(name.c_str(), RTLD_LAZY);
    if (library != nullptr && dlinfo(library, RTLD_DI_LINKMAP, &loaded) == 0) {
      return std::filesystem::absolute(loaded->l_name);
    }
    failure = dlerror();
  }
  throw UsageError(
      "found no libomp: install it (Debian: libomp-dev), load its module, or set RANKGAUGE_LIBOMP "
      "to its path (" +
      failure + ")");
}

// An earlier probe's entry goes, since two probes in one process would both write a run.
std::string usersPreloads() {
  std::string given = variable("LD_PRELOAD");
  if (!namesProbe(given)) return given.empty() ? "" : given + ":";
  std::string kept;
  for (const std::string& path : split(given, ": \t\n\r\f\v"))
    kept += namesProbe(path) ? "" : path + ":";
  return kept;
}

// The driver loads only one injection library. The user's own is kept; an earlier probe's is
// replaced.
bool mayInject() {
  const std::string earlier = variable(kInjectionVariable);
  return !matches(setting("RANKGAUGE_GPU"), "off") &&
         (earlier.empty() || earlier == "none" || earlier.find(kInjectionLibrary) != earlier.npos);
}

}  // namespace

JobEnvironment::JobEnvironment(const Options& options) {
  checkSetting("RANKGAUGE_COUNTERS", "@(sampled|exact|off)", "sampled, exact or off");
  checkSetting("RANKGAUGE_ALIGN_CLOCKS", "@(on|off)", "on or off");
  checkSetting("RANKGAUGE_FILES", "@(on|off)", "on or off");
  checkSetting("RANKGAUGE_GPU", "@(on|off)", "on or off");
  checkSetting("RANKGAUGE_SNAPSHOTS", "@(off|[1-9]?([0-9])?([0-9])?([0-9])?([0-9]))",
               "a number of seconds, or off");
  for (const char* name : kProbeSettings) {
    if (!setting(name).empty()) ofOptions_.push_back(name + ("=" + setting(name)));
  }
  if (options.counters) ofOptions_.emplace_back("RANKGAUGE_COUNTERS=exact");
  if (options.profile) ofOptions_.emplace_back("RANKGAUGE_PROFILE=1");
  if (options.libomp) libomp_ = findLibomp();
}

Words JobEnvironment::assignments(const std::filesystem::path& runFolder,
                                  const std::filesystem::path& probeFolder) const {
  // Last, because a sanitizer's runtime must come first.
  Words all = {"LD_PRELOAD=" + usersPreloads() + preloadPath(probeFolder),
               kOutputVariable + ("=" + std::filesystem::canonical(runFolder).string())};
  if (mayInject()) {
    all.push_back(kInjectionVariable + ("=" + (probeFolder / kInjectionLibrary).string()));
  }
  all.insert(all.end(), ofOptions_.begin(), ofOptions_.end());
  if (libomp_) {
    // Preloading would not do: libgomp would load too, and under OMP_PROC_BIND bind the process to
    // one core before libomp reads the affinity mask.
    std::filesystem::create_symlink(*libomp_, probeFolder / "libgomp.so.1");
    const std::string earlier = variable("LD_LIBRARY_PATH");
    all.push_back("LD_LIBRARY_PATH=" + probeFolder.string() +
                  (earlier.empty() ? "" : ":" + earlier));
  }
  std::string patterns = getenv(kPatterns) == nullptr ? "OMPI_*" : variable(kPatterns);
  for (const std::string& assignment : all) {
    patterns += "," + assignment.substr(0, assignment.find('='));
  }
  all.push_back(kPatterns + ("=" + patterns));
  return all;
}

}  // namespace rankgauge::launcher
