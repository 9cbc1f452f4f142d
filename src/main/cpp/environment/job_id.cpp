#include "environment/job_id.h"

#include <unistd.h>

#include <cinttypes>
#include <cstdlib>

#include "base/files.h"
#include "base/packing.h"
#include "environment/names.h"
#include "environment/probe_folder.h"
#include "environment/probe_variables.h"
#include "recorder/clock.h"

namespace rankgauge {
namespace {

std::string idOf(const std::string& description) {
  char digits[17];
  snprintf(digits, sizeof digits, "%016" PRIx64, checksumOf(description));
  return launchId() + digits;
}

std::string argumentAfter(const std::string& commandLine, const std::string& option) {
  const size_t at = commandLine.find(option + '\0');
  return at == std::string::npos ? "" : commandLine.c_str() + at + option.size() + 1;
}

// MPICH's Hydra names no job in the environment. But each node's proxy, an ancestor of its ranks,
// has mpiexec's address and the world's number among its arguments.
std::string describeHydraJob() {
  for (int64_t process = getppid(); process > 1;) {
    const std::string folder = "/proc/" + std::to_string(process);
    const std::string arguments = readWholeFile(folder + "/cmdline").value_or("");
    const std::string address = argumentAfter(arguments, "--control-port");
    if (!address.empty())
      return address + " " + argumentAfter(arguments, "--pgid") + variable(kLaunchVariable);
    // The parent's id follows the name in brackets and the state.
    const std::string status = readWholeFile(folder + "/stat").value_or("");
    const size_t parent = status.rfind(") ");
    process = parent == std::string::npos ? 0 : strtol(&status[parent + 3], nullptr, 10);
  }
  return "";
}

// An mpirun may run inside a batch system's step, so its variables come first.
std::string describeJob() {
  if (!variable("MPI_LOCALNRANKS").empty()) {
    const std::string intel = variable("I_MPI_HYDRA_UUID");
    return intel.empty() ? describeHydraJob() : intel + variable("HYDRA_BSTRAP_PGID");
  }
  // A requeued job has its old numbers.
  const std::string attempt = " " + variable("SLURM_RESTART_COUNT");
  if (!variable("PMIX_NAMESPACE").empty()) {
    // Open MPI 4's namespace has only 16 bits to identify the job, so this random key is added.
    const std::string key = variable("OMPI_MCA_orte_precondition_transports");
    return variable("PMIX_NAMESPACE") + (key.empty() ? attempt : key);
  }
  std::string id = firstVariable({"PALS_APID", "ALPS_APP_ID", "MPIRUN_ID", "FLUX_JOB_ID"});
  if (!id.empty()) return id;
  const std::string step = variable("SLURM_STEP_ID");
  return step.empty() ? "" : variable("SLURM_JOB_ID") + "." + step + attempt;
}

}  // namespace

std::optional<std::string> idFromLauncher() {
  const std::string job = describeJob();
  return job.empty() ? std::nullopt : std::optional(idOf(job));
}

std::string idWithoutLauncher(int worldSize) {
  if (worldSize == 1) {
    return idOf(hostName() + " " + std::to_string(getpid()) + " " +
                std::to_string(nanosOf(CLOCK_REALTIME)));
  }
  return idOf(std::to_string(worldSize) + " " + variable("SLURM_JOB_ID") + variable("PBS_JOBID") +
              variable("LSB_JOBID"));
}

}  // namespace rankgauge
