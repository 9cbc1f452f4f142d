#include "sampling/java_frames.h"

#include <algorithm>

#include "base/text.h"

namespace rankgauge {
namespace {

constexpr int kFramesForSite = 16;
constexpr size_t kMaxMethods = 4096;

bool isIn(const JavaMethod& method, std::initializer_list<const char*> packages) {
  return std::any_of(packages.begin(), packages.end(),
                     [&](const char* start) { return startsWith(method.name, start); });
}

bool isInJdk(const JavaMethod& method) { return isIn(method, {"java.", "jdk.internal.", "sun."}); }

JavaMethod methodOf(jvmtiEnv& tools, jmethodID id) {
  jclass type = nullptr;
  char* texts[3] = {};
  if (tools.GetMethodDeclaringClass(id, &type) != JVMTI_ERROR_NONE) return {};
  tools.GetClassSignature(type, &texts[0], nullptr);
  tools.GetSourceFileName(type, &texts[1]);
  tools.GetMethodName(id, &texts[2], nullptr, nullptr);
  std::string signature = takeText(tools, texts[0]);
  JavaMethod method{takeText(tools, texts[2]), takeText(tools, texts[1]), {}, false};
  // The classes that the JVM makes for lambdas have a dot in their names.
  if (signature.size() < 2 || contains(signature, ".")) return {};
  std::replace(signature.begin(), signature.end(), '/', '.');
  method.name = signature.substr(1, signature.size() - 2) + "." + method.name;
  method.isOfProgram =
      !isInJdk(method) &&
      !isIn(method, {"io.github.rankgauge.natives.", "io.github.rankgauge.mpi.", "mpi.",
                     "io.github.rankgauge.collectives.", "io.github.rankgauge.threads.",
                     "io.github.rankgauge.compat."});
  jint count = 0;
  jvmtiLineNumberEntry* lines = nullptr;
  if (!method.file.empty() && tools.GetLineNumberTable(id, &count, &lines) == JVMTI_ERROR_NONE) {
    for (int i = 0; i < count; ++i) method.lineFrom[lines[i].start_location] = lines[i].line_number;
    tools.Deallocate(reinterpret_cast<unsigned char*>(lines));
  }
  return method;
}

}  // namespace

bool JavaFrame::isOfJdk() const { return isInJdk(*method); }

bool JavaFrame::isOfTeam() const { return isIn(*method, {"io.github.rankgauge.threads."}); }

bool JavaFrame::isOfBinding() const {
  return location < 0 && isIn(*method, {"io.github.rankgauge.natives.Binding.", "mpi."});
}

std::string JavaFrame::site() const {
  const auto after = method->lineFrom.upper_bound(location);
  if (after == method->lineFrom.begin()) return method->name;
  return method->file + ":" + std::to_string(std::prev(after)->second);
}

std::string JavaFrame::text() const {
  return site() == method->name ? method->name : method->name + " (" + site() + ")";
}

std::vector<JavaFrame> JavaFrames::of(jthread thread, int deepest) {
  std::vector<jvmtiFrameInfo> found(deepest);
  jint count = 0;
  if (tools_.GetStackTrace(thread, 0, deepest, found.data(), &count) != JVMTI_ERROR_NONE) return {};
  if (methods_.size() >= kMaxMethods) methods_.clear();
  std::vector<JavaFrame> frames;
  for (int i = 0; i < count; ++i) {
    const auto [entry, isNew] = methods_.try_emplace(found[i].method);
    if (isNew) entry->second = methodOf(tools_, found[i].method);
    if (!entry->second.name.empty()) frames.push_back({&entry->second, found[i].location});
  }
  return frames;
}

jvmtiEnv* newToolsWithLines() {
  jvmtiEnv* tools = newJvmtiEnv();
  jvmtiCapabilities needs{};
  needs.can_get_line_numbers = 1;
  needs.can_get_source_file_name = 1;
  if (tools != nullptr) tools->AddCapabilities(&needs);
  return tools;
}

std::string takeText(jvmtiEnv& tools, char* text) {
  std::string copy = text == nullptr ? "" : text;
  tools.Deallocate(reinterpret_cast<unsigned char*>(text));
  return copy;
}

std::string siteAmong(const std::vector<JavaFrame>& frames) {
  const auto own = std::find_if(frames.begin(), frames.end(),
                                [](const JavaFrame& frame) { return frame.method->isOfProgram; });
  return own == frames.end() ? "" : own->site();
}

std::string javaSite() {
  static jvmtiEnv* const tools = newToolsWithLines();
  if (tools == nullptr) return "";
  // Never destroyed: MPI may be finalized while the process exits.
  static auto& frames = *new JavaFrames(*tools);
  return siteAmong(frames.of(nullptr, kFramesForSite));
}

}  // namespace rankgauge
