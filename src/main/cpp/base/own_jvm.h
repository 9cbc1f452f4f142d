#pragma once

#include <dlfcn.h>
#include <jvmti.h>

namespace rankgauge {

// Null if this process has none.
inline JavaVM* ownJvm() {
  void* library = dlopen("libjvm.so", RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return nullptr;
  const auto listJvms =
      reinterpret_cast<decltype(&JNI_GetCreatedJavaVMs)>(dlsym(library, "JNI_GetCreatedJavaVMs"));
  JavaVM* jvm = nullptr;
  jsize count = 0;
  return listJvms != nullptr && listJvms(&jvm, 1, &count) == JNI_OK && count > 0 ? jvm : nullptr;
}

// A new JVM TI environment, or null on a thread that belongs to no JVM.
inline jvmtiEnv* newJvmtiEnv() {
  JavaVM* jvm = ownJvm();
  void* tools = nullptr;
  const bool found = jvm != nullptr && jvm->GetEnv(&tools, JVMTI_VERSION_1_2) == JNI_OK;
  return found ? static_cast<jvmtiEnv*>(tools) : nullptr;
}

}  // namespace rankgauge
