#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/files.h"
#include "environment/facts.h"

namespace rankgauge {
namespace {

constexpr const char* kWanted[] = {
    "OMPI_*",  "OPAL_*",  "PRTE_MCA_*", "PMIX_MCA_*", "MPI_*",    "MPICH_*", "MPIR_CVAR_*",
    "HYDRA_*", "I_MPI_*", "MV2_*",      "MVP_*",      "UCX_*",    "FI_*",    "SLURM_*",
    "OMP_*",   "GOMP_*",  "KMP_*",      "CUDA_*",     "NVIDIA_*", "NCCL_*",  "RANKGAUGE_*"};

// Per-rank variables from launchers, and launchers' internal ones, which hold keys and arguments.
constexpr const char* kOwnToEachRank[] = {"OMPI_COMM_WORLD_*",
                                          "OMPI_MCA_orte_*",
                                          "OMPI_MCA_ess*",
                                          "OMPI_MCA_pmix",
                                          "OMPI_MCA_initial_wdir",
                                          "OMPI_MCA_shmem_RUNTIME_QUERY_hint",
                                          "OMPI_MCA_num_procs",
                                          "OMPI_MCA_cpu_type",
                                          "OMPI_APP_CTX_*",
                                          "OMPI_ARGV",
                                          "OMPI_COMMAND",
                                          "OMPI_FILE_LOCATION",
                                          "OMPI_FIRST_RANKS",
                                          "OMPI_NUM_APP_CTX",
                                          "OMPI_WORLD_LOCAL_SIZE",
                                          "OMPI_MCA_plm*",
                                          "OMPI_MCA_rmaps_base_cpus*",
                                          "MPI_LOCAL*",
                                          "HYDRA_CONTROL_FD",
                                          "HYDRA_BSTRAP_*",
                                          "I_MPI_HYDRA_UUID",
                                          "I_MPI_INFO_*",
                                          "I_MPI_PIN_INFO",
                                          "I_MPI_PIN_DOM",
                                          "I_MPI_PIN_MAPPING",
                                          "MV2_COMM_WORLD_*",
                                          "MVP_COMM_WORLD_*",
                                          "SLURM_PROCID",
                                          "SLURM_LOCALID",
                                          "SLURM_NODEID",
                                          "SLURM_TASK_PID",
                                          "SLURM_GTIDS",
                                          "SLURM_TOPOLOGY_ADDR*",
                                          "SLURM_CPU_BIND*",
                                          "SLURM_MEM_BIND*",
                                          "SLURM_PMI*",
                                          "RANKGAUGE_LAUNCH",
                                          "SLURM_*_PORT*"};

// A _PKEY is an InfiniBand partition's number.
constexpr const char* kSecretNames[] = {
    "*SECRET*",     "*TOKEN*", "*PASSW*",  "*PASSPHRASE*", "*_PASS",    "*_PWD",     "*_PW",
    "*CREDENTIAL*", "*_CRED",  "*COOKIE*", "*JWT*",        "*AUTH*",    "*PRIVATE*", "*[!P]KEY",
    "*[!P]KEY_*",   "*KEYS",   "KEY",      "KEY_*",        "*[!_]PKEY*"};

// A password in a URL, a key in PEM, a signed token, and well-known services' tokens.
constexpr const char* kSecretValues[] = {"*://*:*@*",
                                         "*-----BEGIN*",
                                         "*eyJ*.*.*",
                                         "*Bearer *",
                                         "*gh[opsu]_????????????????????*",
                                         "*github_pat_*",
                                         "*glpat-*",
                                         "*xox?-*",
                                         "*AKIA????????????????*",
                                         "sk-????????????????*"};

// In these, an equals sign belongs to the setting's own syntax, as in slot:PE=2.
constexpr const char* kWithOwnOptions[] = {
    "KMP_AFFINITY",       "KMP_HW_SUBSET",      "*_MCA_rmaps_*_policy", "I_MPI_PIN_*",
    "OMP_ALLOCATOR",      "SLURM_DISTRIBUTION", "SLURM_TRES_*",         "NCCL_IB_HCA",
    "NCCL_SOCKET_IFNAME", "NVIDIA_REQUIRE_*"};

constexpr const char* kSeparators = " \t\n,;'\"";
constexpr const char* kNameLetters =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";

template <size_t kCount>
bool matches(const char* const (&patterns)[kCount], const std::string& text, int flags = 0) {
  return std::any_of(patterns, patterns + kCount, [&](const char* pattern) {
    return fnmatch(pattern, text.c_str(), flags) == 0;
  });
}

// A value may list assignments itself, as SLURM_EXPORT_ENV does.
bool looksSecret(const std::string& assignment) {
  size_t start = 0;
  for (size_t end = 0; end < assignment.size(); ++end) {
    if (assignment[end] == '=' &&
        matches(kSecretNames, assignment.substr(start, end - start), FNM_CASEFOLD)) {
      return true;
    }
    if (isalnum(static_cast<unsigned char>(assignment[end])) == 0 && assignment[end] != '_')
      start = end + 1;
  }
  return matches(kSecretValues, assignment.substr(assignment.find('=') + 1));
}

bool isStored(const std::string& name) {
  return name.find_first_not_of(kNameLetters) == std::string::npos && matches(kWanted, name) &&
         !matches(kOwnToEachRank, name) && !matches(kSecretNames, name, FNM_CASEFOLD);
}

// Whether a word in a value may start text that must not be stored: an assignment to a variable
// that is not stored, such a variable's name followed by a value, or a command-line option.
bool opensOtherValue(const std::string& word, char next) {
  if (word.size() > 1 && word[0] == '-' && isdigit(static_cast<unsigned char>(word[1])) == 0)
    return true;
  for (size_t start = 0, equals = 0; (equals = word.find('=', start)) != std::string::npos;
       start = equals + 1) {
    if (!isStored(word.substr(start, equals - start))) return true;
  }
  return next != ',' && next != ';' && next != '\0' && getenv(word.c_str()) != nullptr &&
         !isStored(word);
}

// Cuts the value at the first such word. Where the embedded value ends depends on unknown quoting
// and delimiters.
std::string withoutOtherValues(const std::string& value) {
  for (size_t start = 0; start < value.size();) {
    const size_t end = std::min(value.find_first_of(kSeparators, start), value.size());
    if (opensOtherValue(value.substr(start, end - start), value.c_str()[end]))
      return value.substr(0, start) + "...";
    start = end + 1;
  }
  return value;
}

}  // namespace

void addVariables(RankFacts& facts) {
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    const std::string assignment = *entry;
    const std::string name = assignment.substr(0, assignment.find('='));
    // Of two entries with one name, getenv takes the first.
    const bool counts = getenv(name.c_str()) == *entry + name.size() + 1;
    if (counts && isStored(name) && !looksSecret(assignment)) {
      const std::string value = variable(name.c_str());
      facts.add(name, matches(kWithOwnOptions, name) ? value : withoutOtherValues(value));
    }
  }
}

}  // namespace rankgauge
