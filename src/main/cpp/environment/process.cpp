#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <set>

#include "base/cuda_driver.h"
#include "base/files.h"
#include "base/own_jvm.h"
#include "base/ranges.h"
#include "base/text.h"
#include "environment/facts.h"
#include "environment/names.h"

namespace rankgauge {
namespace {

constexpr int kMaxCpus = 8192;

int64_t numberIn(const std::string& text) { return strtol(text.c_str(), nullptr, 10); }

std::string textOf(const std::set<int64_t>& numbers) {
  Ranges ranges;
  for (const int64_t number : numbers) ranges.add(number);
  return ranges.text();
}

// The union over all threads, since OpenMP may have bound the main thread to a subset.
std::set<int64_t> allowedCpus() {
  std::vector<std::string> threads = entriesOf("/proc/self/task");
  threads.emplace_back("0");
  std::set<int64_t> cpus;
  cpu_set_t mask[kMaxCpus / CPU_SETSIZE];
  for (const std::string& thread : threads) {
    if (sched_getaffinity(static_cast<pid_t>(numberIn(thread)), sizeof mask, mask) != 0) continue;
    for (int cpu = 0; cpu < kMaxCpus; ++cpu) {
      if (CPU_ISSET_S(cpu, sizeof mask, mask)) cpus.insert(cpu);
    }
  }
  return cpus;
}

void addPlacement(RankFacts& facts) {
  const std::set<int64_t> cpus = allowedCpus();
  std::set<int64_t> cores;
  std::set<int64_t> numaNodes;
  for (const int64_t cpu : cpus) {
    const std::string folder = "/sys/devices/system/cpu/cpu" + std::to_string(cpu);
    const std::string siblings = lineOf(folder + "/topology/thread_siblings_list");
    cores.insert(siblings.empty() ? cpu : numberIn(siblings));
    for (const std::string& entry : entriesOf(folder)) {
      if (startsWith(entry, "node")) numaNodes.insert(numberIn(entry.substr(4)));
    }
  }
  facts.addUnlessEmpty("cpus", textOf(cpus));
  facts.addUnlessEmpty("cores", textOf(cores));
  facts.addUnlessEmpty("numaNode", textOf(numaNodes));
  facts.add("nodeCpus", sysconf(_SC_NPROCESSORS_ONLN));
  const MemoryLimit memory = memoryLimit();
  facts.add("nodeMemory", memory.bytes);
  facts.addUnlessEmpty("memoryGroup", memory.group);
}

// HotSpot names a collector's threads after it, and the serial one has none.
std::string collectorByThreads() {
  std::string names;
  for (const std::string& thread : entriesOf("/proc/self/task")) {
    names += "\n" + lineOf("/proc/self/task/" + thread + "/comm");
  }
  constexpr std::pair<const char*, const char*> kSigns[] = {{"\nG1 ", "G1"},
                                                            {"\nZDirector", "Z"},
                                                            {"\nXDirector", "Z"},
                                                            {"\nShenandoah", "Shenandoah"},
                                                            {"\nGC Thread#", "Parallel"},
                                                            {"\nVM Thread", "Serial"}};
  for (const auto& [sign, collector] : kSigns) {
    if (names.find(sign) != std::string::npos) return collector;
  }
  return "";
}

// Empty on a thread that belongs to no JVM.
std::string jvmProperty(const char* name) {
  jvmtiEnv* tools = newJvmtiEnv();
  if (tools == nullptr) return "";
  std::string text;
  char* value = nullptr;
  if (tools->GetSystemProperty(name, &value) == JVMTI_ERROR_NONE) {
    text = value;
    tools->Deallocate(reinterpret_cast<unsigned char*>(value));
  }
  tools->DisposeEnvironment();
  return text;
}

// The main class, jar or source file, without its folder.
std::string javaProgram() {
  std::string command = jvmProperty("sun.java.command");
  // The compiler's launcher comes before a source file.
  if (startsWith(command, "jdk.compiler/")) command.erase(0, command.find(' ') + 1);
  command = command.substr(0, command.find(' '));
  return command.substr(command.rfind('/') + 1);
}

// The script or the module, also behind "-m mpi4py"; empty if there is none.
std::string pythonProgram() {
  if (!startsWith(program_invocation_short_name, "python")) return "";
  std::string line = readWholeFile("/proc/self/cmdline").value_or("");
  std::replace(line.begin(), line.end(), '\0', '\n');
  const std::vector<std::string> words = split(line, "\n");
  for (size_t i = 1; i < words.size(); ++i) {
    const std::string word = startsWith(words[i], "-m") ? words[i].substr(2) : words[i];
    if (word == "-c" || word == "-") break;
    if (word == "-W" || word == "-X" || word == "-rc") ++i;
    if (!word.empty() && word[0] != '-' && word != "mpi4py" && !startsWith(word, "mpi4py."))
      return std::string(fileNameOf(word));
  }
  return "";
}

RankFacts jvmFacts() {
  RankFacts facts;
  const std::string version = jvmProperty("java.vm.version");
  if (version.empty()) return facts;
  facts.add("jvmVersion", version);
  // The function behind Runtime.maxMemory. Only a JVM thread may call it, and this is one.
  if (void* function = dlsym(dlopen("libjvm.so", RTLD_LAZY | RTLD_NOLOAD), "JVM_MaxMemory")) {
    facts.add("jvmHeap", reinterpret_cast<jlong (*)()>(function)());
  }
  facts.addUnlessEmpty("jvmCollector", collectorByThreads());
  return facts;
}

// A batch system hides other jobs' GPUs by forbidding their device files.
void addGpus(RankFacts& facts) {
  std::set<std::string> uuids;
  const std::string folder = "/proc/driver/nvidia/gpus/";
  for (const std::string& card : entriesOf(folder)) {
    const std::string information = folder + card + "/information";
    const std::string file = "/dev/nvidia" + lineOf(information, "Device Minor:");
    const std::string uuid = lineOf(information, "GPU UUID:");
    if (startsWith(uuid, "GPU-") && access(file.c_str(), R_OK | W_OK) == 0)
      uuids.insert(uuid.substr(4));
  }
  std::set<std::string> visible;
  for (int ordinal = 0; ordinal < cuda_driver::deviceCount(); ++ordinal) {
    DeviceRecord device{};
    if (cuda_driver::readUuid(ordinal, device.uuidHigh, device.uuidLow))
      visible.insert(uuidOf(device));
  }
  // With MIG the driver lists the instances, and their parent GPUs are never used directly.
  if (!std::includes(uuids.begin(), uuids.end(), visible.begin(), visible.end())) uuids = visible;
  std::string list;
  for (const std::string& uuid : uuids) appendToList(list, uuid);
  facts.addUnlessEmpty("gpus", list);
}

}  // namespace

std::string programName() {
  // Kept from the first call, as a JVM's facts are.
  static const auto* const own = new std::string(javaProgram() + pythonProgram());
  return own->empty() ? program_invocation_short_name : *own;
}

RankFacts processFacts() {
  // Kept from the first call, since a thread that is not the JVM's may finalize MPI.
  static const auto* const ofJvm = new RankFacts(jvmFacts());
  RankFacts facts = *ofJvm;
  facts.add("host", hostName());
  facts.addUnlessEmpty("jobId", firstVariable({"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID",
                                               "FLUX_JOB_ID", "PMIX_NAMESPACE"}));
  char folder[PATH_MAX];
  if (getcwd(folder, sizeof folder) != nullptr) facts.add("workingDirectory", folder);
  facts.addUnlessEmpty("libraryPath", variable("LD_LIBRARY_PATH"));
  facts.addUnlessEmpty("clockSource",
                       lineOf("/sys/devices/system/clocksource/clocksource0/current_clocksource"));
  facts.add("rankgaugeVersion", RANKGAUGE_VERSION);
  addPlacement(facts);
  addGpus(facts);
  addVariables(facts);
  return facts;
}

}  // namespace rankgauge
