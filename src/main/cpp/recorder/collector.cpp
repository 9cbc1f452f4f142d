// A JVM TI agent that attaches from within. So it needs no option on the command line, and no
// JAVA_TOOL_OPTIONS, which every JVM of the job would announce on standard error.
#include "recorder/collector.h"

#include "base/own_jvm.h"
#include "recorder/state.h"

namespace rankgauge {
namespace {

// The JVM sends these for the pauses that stop all Java threads, and not for concurrent work.
void JNICALL onPause(jvmtiEnv* /*tools*/) { state->collector.start(state->clock.now()); }
void JNICALL onResume(jvmtiEnv* /*tools*/) { state->collector.stop(state->clock.now()); }

bool subscribe(jvmtiEnv& tools) {
  jvmtiCapabilities needs{};
  needs.can_generate_garbage_collection_events = 1;
  jvmtiEventCallbacks callbacks{};
  callbacks.GarbageCollectionStart = onPause;
  callbacks.GarbageCollectionFinish = onResume;
  const auto enable = [&](jvmtiEvent event) {
    return tools.SetEventNotificationMode(JVMTI_ENABLE, event, nullptr) == JVMTI_ERROR_NONE;
  };
  // The end first, so that no pause begins and never ends.
  return tools.AddCapabilities(&needs) == JVMTI_ERROR_NONE &&
         tools.SetEventCallbacks(&callbacks, sizeof callbacks) == JVMTI_ERROR_NONE &&
         enable(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH) &&
         enable(JVMTI_EVENT_GARBAGE_COLLECTION_START);
}

}  // namespace

void watchCollector() {
  static std::atomic<bool> tried;
  if (tried.exchange(true)) return;
  jvmtiEnv* tools = newJvmtiEnv();
  state->watchesCollector = tools != nullptr && subscribe(*tools);
}

}  // namespace rankgauge
