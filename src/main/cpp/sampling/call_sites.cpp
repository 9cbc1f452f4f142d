#include "sampling/call_sites.h"

#include <unordered_map>

#include "base/text.h"
#include "recorder/clock.h"
#include "sampling/java_frames.h"
#include "sampling/native_sites.h"
#include "sampling/python_site.h"

namespace rankgauge {
namespace {

constexpr size_t kMaxCallers = 4096;
// Asking an interpreter may take this long for nothing, and then 1% of the time.
constexpr int64_t kFreeNanos = 30000000;
constexpr int64_t kTimeOverCost = 100;

struct Caller {
  std::string site;
  // For a binding of another language.
  std::string (*siteInProgram)();
};

bool allCallersAreJava;

Caller callerAt(const void* address) {
  const std::string site = nativeSiteOf(address);
  if (isInMpi4py(site)) return {"", pythonSite};
  if (contains(site, "/libmpi_java.") || contains(site, "/librankgauge_mpi_"))
    return {"", javaSite};
  return {site, nullptr};
}

// Python's lock can take milliseconds to get.
std::string withinBudget(std::string (*find)()) {
  static const int64_t begun = monotonicNanos();
  static int64_t spent;
  const int64_t before = monotonicNanos();
  if (spent > kFreeNanos + (before - begun) / kTimeOverCost) return "";
  std::string site = find();
  spent += monotonicNanos() - before;
  return site;
}

}  // namespace

void treatAllCallersAsJava() { allCallersAreJava = true; }

std::string_view siteOf(const void* caller) {
  // Never destroyed: MPI may be finalized while the process exits.
  static auto& callers = *new std::unordered_map<const void*, Caller>();
  static auto& latest = *new std::string();
  if (allCallersAreJava) return latest = javaSite();
  auto known = callers.find(caller);
  if (known == callers.end()) {
    if (callers.size() >= kMaxCallers) return "";
    known = callers.emplace(caller, callerAt(caller)).first;
  }
  if (known->second.siteInProgram == nullptr) return known->second.site;
  return latest = withinBudget(known->second.siteInProgram);
}

}  // namespace rankgauge
