#include "sampling/java_site.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/own_jvm.h"
#include "base/text.h"

namespace rankgauge {
namespace {

constexpr int kMaxFrames = 16;
constexpr size_t kMaxMethods = 4096;

constexpr const char* kSkippedClasses[] = {"Lio/github/rankgauge/natives/",
                                           "Lio/github/rankgauge/mpi/",
                                           "Lmpi/",
                                           "Lio/github/rankgauge/collectives/",
                                           "Ljava/",
                                           "Ljdk/internal/"};

struct Method {
  bool isSkipped = true;
  // Its file, or without lines its own name.
  std::string name;
  std::map<jlocation, int> lineFrom;
};

jvmtiEnv* toolsWithLines() {
  jvmtiEnv* tools = newJvmtiEnv();
  jvmtiCapabilities needs{};
  needs.can_get_line_numbers = 1;
  needs.can_get_source_file_name = 1;
  if (tools != nullptr) tools->AddCapabilities(&needs);
  return tools;
}

// Takes over a string that the JVM has allocated, which may be null.
std::string taken(jvmtiEnv& tools, char* text) {
  std::string copy = text == nullptr ? "" : text;
  tools.Deallocate(reinterpret_cast<unsigned char*>(text));
  return copy;
}

Method methodOf(jvmtiEnv& tools, jmethodID id) {
  jclass type = nullptr;
  char* texts[3] = {};
  if (tools.GetMethodDeclaringClass(id, &type) != JVMTI_ERROR_NONE) return {};
  tools.GetClassSignature(type, &texts[0], nullptr);
  tools.GetSourceFileName(type, &texts[1]);
  tools.GetMethodName(id, &texts[2], nullptr, nullptr);
  std::string signature = taken(tools, texts[0]);
  Method method{false, taken(tools, texts[1]), {}};
  const std::string name = taken(tools, texts[2]);
  // The classes that the JVM makes for lambdas have a dot in their names.
  method.isSkipped = contains(signature, ".") ||
                     std::any_of(std::begin(kSkippedClasses), std::end(kSkippedClasses),
                                 [&](const char* start) { return startsWith(signature, start); });
  jint count = 0;
  jvmtiLineNumberEntry* lines = nullptr;
  if (!method.name.empty() && tools.GetLineNumberTable(id, &count, &lines) == JVMTI_ERROR_NONE) {
    for (int i = 0; i < count; ++i) method.lineFrom[lines[i].start_location] = lines[i].line_number;
    tools.Deallocate(reinterpret_cast<unsigned char*>(lines));
  }
  if (method.lineFrom.empty() && !signature.empty()) {
    std::replace(signature.begin(), signature.end(), '/', '.');
    method.name = signature.substr(1, signature.size() - 2) + "." + name;
  }
  return method;
}

}  // namespace

std::string javaSite() {
  static jvmtiEnv* const tools = toolsWithLines();
  // Never destroyed: MPI may be finalized while the process exits.
  static auto& methods = *new std::unordered_map<jmethodID, Method>();
  jvmtiFrameInfo frames[kMaxFrames];
  jint count = 0;
  if (tools == nullptr ||
      tools->GetStackTrace(nullptr, 0, kMaxFrames, frames, &count) != JVMTI_ERROR_NONE) {
    return "";
  }
  if (methods.size() >= kMaxMethods) methods.clear();
  for (int i = 0; i < count; ++i) {
    const auto [entry, isNew] = methods.try_emplace(frames[i].method);
    if (isNew) entry->second = methodOf(*tools, frames[i].method);
    const Method& method = entry->second;
    if (method.isSkipped) continue;
    const auto after = method.lineFrom.upper_bound(frames[i].location);
    if (after == method.lineFrom.begin()) return method.name;
    return method.name + ":" + std::to_string(std::prev(after)->second);
  }
  return "";
}

}  // namespace rankgauge
