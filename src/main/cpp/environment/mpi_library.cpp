#include <unistd.h>

#include "abi/control_variables.h"
#include "abi/mpi_symbols.h"
#include "base/files.h"
#include "base/text.h"
#include "environment/facts.h"

namespace rankgauge {
namespace {

// The rest of the line after a label, with single spaces.
std::string fieldOf(const std::string& text, const std::string& label) {
  const size_t start = text.find(label);
  std::string field;
  for (size_t i = start + label.size();
       start != std::string::npos && i < text.size() && text[i] != '\n'; ++i) {
    const bool isSpace = text[i] == ' ' || text[i] == '\t';
    if (!isSpace || (!field.empty() && field.back() != ' ')) field += isSpace ? ' ' : text[i];
  }
  return field;
}

std::string variableOr(const char* name, const char* otherwise) {
  return variable(name).empty() ? otherwise : variable(name);
}

#ifdef OPEN_MPI

// The address of an MCA parameter's value; null if its component is not in use. MPI_T is avoided
// because initializing it reopens every component, even those that the job has excluded.
const void* parameter(const std::string& name) {
  const auto find =
      reinterpret_cast<int (*)(const char*, int*)>(symbolOfMpi("mca_base_var_find_by_name"));
  const auto get = reinterpret_cast<int (*)(int, const void*, void*, void*)>(
      symbolOfMpi("mca_base_var_get_value"));
  int index = 0;
  const void* value = nullptr;
  const bool found = find != nullptr && get != nullptr && find(name.c_str(), &index) == 0 &&
                     get(index, &value, nullptr, nullptr) == 0;
  return found ? value : nullptr;
}

void addTransport(RankFacts& facts, const std::string& /*version*/) {
  std::string layers;
  std::string limits;
  if (parameter("pml_ucx_priority") != nullptr) {
    facts.add("mpiTransport", "ucx: " + variableOr("UCX_TLS", "all"));
    limits = "ucx " + variableOr("UCX_RNDV_THRESH", "auto");
  } else if (parameter("pml_ob1_priority") != nullptr) {
    // In version 5, vader is another name of sm.
    const char* shared = OMPI_MAJOR_VERSION < 5 ? "vader" : "sm";
    for (const std::string name :
         {"self", shared, "smcuda", "tcp", "openib", "uct", "ofi", "usnic", "ugni"}) {
      if (const void* limit = parameter("btl_" + name + "_eager_limit")) {
        appendToList(layers, name);
        appendToList(limits, name + " " + std::to_string(*static_cast<const size_t*>(limit)));
      }
    }
    facts.add("mpiTransport", "ob1: " + layers);
  } else if (parameter("mtl_ofi_priority") != nullptr) {
    facts.add("mpiTransport", "cm, ofi: " + variableOr("FI_PROVIDER", "all"));
  } else if (parameter("mtl_psm2_priority") != nullptr) {
    facts.add("mpiTransport", "cm: psm2");
  }
  facts.addUnlessEmpty("mpiEagerLimits", limits);
  if (const void* yields = symbolOfMpi("opal_progress_yield_when_idle")) {
    facts.add("mpiWaitMode", *static_cast<const bool*>(yields) ? "yield" : "poll");
  }
}

#else

// Intel MPI's version string names no device, and it ignores MPICH's variables.
void addIntelTransport(RankFacts& facts) {
  const std::string fabrics = variableOr("I_MPI_FABRICS", "shm:ofi");
  std::string layers = startsWith(fabrics, "shm") ? "shm" : "";
  if (fabrics != "shm")
    appendToList(layers,
                 variableOr("I_MPI_OFI_PROVIDER", variableOr("FI_PROVIDER", "all").c_str()));
  facts.add("mpiTransport", "ch4:ofi: " + layers);
}

void addLimit(std::string& limits, const std::string& layer, const char* name) {
  const int bytes = integerVariable(name);
  if (bytes >= 0) appendToList(limits, layer + " " + std::to_string(bytes));
}

void addTransport(RankFacts& facts, const std::string& version) {
  if (startsWith(version, "Intel(R) MPI")) return addIntelTransport(facts);
  // A build may have several network modules, of which the first is the default. The label begins
  // with MPICH or MVAPICH.
  std::string device = fieldOf(version, " Device:");
  device = device.substr(0, device.find(' '));
  if (device.empty()) return;
  const bool isCh4 = startsWith(device, "ch4");
  if (isCh4 && !variable("MPIR_CVAR_CH4_NETMOD").empty())
    device = "ch4:" + variable("MPIR_CVAR_CH4_NETMOD");
  const bool isUcx = device == "ch4:ucx";
  std::string layers;
  std::string limits;
  if (integerVariable("MPIR_CVAR_NOLOCAL") <= 0 && device != "ch3:sock" &&
      !(isUcx && kLeavesNodeToUcx)) {
    layers = "shm";
    if (isCh4) addLimit(limits, "shm", "MPIR_CVAR_CH4_SHM_POSIX_IQUEUE_CELL_SIZE");
  }
  appendToList(layers, isUcx   ? variableOr("UCX_TLS", "all")
                       : isCh4 ? variableOr("FI_PROVIDER", "all")
                               : "tcp");
  if (isUcx) appendToList(limits, "ucx " + variableOr("UCX_RNDV_THRESH", "auto"));
  if (!isCh4) addLimit(limits, "ch3", "MPIR_CVAR_CH3_EAGER_MAX_MSG_SIZE");
  facts.add("mpiTransport", device + ": " + layers);
  facts.addUnlessEmpty("mpiEagerLimits", limits);
  facts.add("mpiWaitMode", integerVariable("MPIR_CVAR_ENABLE_HEAVY_YIELD") > 0 ? "yield" : "poll");
}

#endif

// The network adapters that the job names. Otherwise those available: InfiniBand or Slingshot if
// present, or else any interface backed by hardware.
std::string adapters() {
  std::string list = firstVariable({"UCX_NET_DEVICES", "OMPI_MCA_btl_openib_if_include",
                                    "OMPI_MCA_btl_tcp_if_include", "FI_TCP_IFACE"});
  for (const char* folder : {"/sys/class/infiniband/", "/sys/class/cxi/", "/sys/class/net/"}) {
    if (!list.empty()) break;
    for (const std::string& name : entriesOf(folder)) {
      if (access((folder + name + "/device").c_str(), F_OK) == 0) appendToList(list, name);
    }
  }
  return list;
}

}  // namespace

RankFacts rankFacts() {
  RankFacts facts = processFacts();
  std::string version(MPI_MAX_LIBRARY_VERSION_STRING, '\0');
  int length = 0;
  PMPI_Get_library_version(version.data(), &length);
  version.resize(version.find('\0'));
  facts.add("mpiLibrary", fieldOf(version.substr(0, version.find(',')), ""));
  if (const char* file = fileOfMpi()) facts.add("mpiLibraryFile", file);
  int level = MPI_THREAD_SINGLE;
  PMPI_Query_thread(&level);
  facts.add("mpiThreadLevel", level == MPI_THREAD_MULTIPLE     ? "multiple"
                              : level == MPI_THREAD_SERIALIZED ? "serialized"
                              : level == MPI_THREAD_FUNNELED   ? "funneled"
                                                               : "single");
  addTransport(facts, version);
  facts.addUnlessEmpty("networkAdapter", adapters());
  return facts;
}

}  // namespace rankgauge
