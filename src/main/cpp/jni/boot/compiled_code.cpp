#include "base/own_jvm.h"
#include "jni/boot.h"

namespace rankgauge::boot {

// While a tool listens for compiled methods, HotSpot acts as under -XX:+DebugNonSafepoints.
void describeAllCompiledCode() noexcept {
  static jvmtiEnv* const tools = newJvmtiEnv();
  if (tools == nullptr) return;
  jvmtiCapabilities needs{};
  needs.can_generate_compiled_method_load_events = 1;
  jvmtiEventCallbacks callbacks{};
  callbacks.CompiledMethodLoad = [](auto... /*unused*/) {};
  tools->AddCapabilities(&needs);
  tools->SetEventCallbacks(&callbacks, sizeof callbacks);
  tools->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_COMPILED_METHOD_LOAD, nullptr);
}

}  // namespace rankgauge::boot
