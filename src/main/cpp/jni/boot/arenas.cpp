// The natives of Arenas.java. They use what the JDK's own channels use to keep an arena open, since
// there is no public way, and JNI is not subject to access checks.
#include <jni.h>

namespace {

jmethodID methodOrNull(JNIEnv* env, const char* owner, const char* name, const char* signature) {
  jclass type = env->FindClass(owner);
  jmethodID method = type == nullptr ? nullptr : env->GetMethodID(type, name, signature);
  env->ExceptionClear();
  return method;
}

struct Methods {
  explicit Methods(JNIEnv* env)
      : arenaOf(
            methodOrNull(env, kBuffer, "session", "()Ljdk/internal/foreign/MemorySessionImpl;")),
        acquire(methodOrNull(env, kSession, "acquire0", "()V")),
        release(methodOrNull(env, kSession, "release0", "()V")),
        canHold(arenaOf != nullptr && acquire != nullptr && release != nullptr) {
    // JDK 17 has the forerunner of arenas, in an incubator module.
    if (arenaOf == nullptr) {
      arenaOf =
          methodOrNull(env, kBuffer, "scope", "()Ljdk/internal/misc/ScopedMemoryAccess$Scope;");
    }
  }

  static constexpr const char* kBuffer = "java/nio/Buffer";
  static constexpr const char* kSession = "jdk/internal/foreign/MemorySessionImpl";

  jmethodID arenaOf;
  jmethodID acquire;
  jmethodID release;
  bool canHold;
};

const Methods& methods(JNIEnv* env) {
  static const Methods found(env);
  return found;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

JNIEXPORT jobject JNICALL Java_io_github_rankgauge_natives_Arenas_of(JNIEnv* env, jclass /*type*/,
                                                                     jobject buffer) {
  jmethodID arenaOf = methods(env).arenaOf;
  return arenaOf == nullptr ? buffer : env->CallObjectMethod(buffer, arenaOf);
}

JNIEXPORT jboolean JNICALL Java_io_github_rankgauge_natives_Arenas_canHold(JNIEnv* env,
                                                                           jclass /*type*/) {
  return methods(env).canHold ? JNI_TRUE : JNI_FALSE;
}

JNIEXPORT void JNICALL Java_io_github_rankgauge_natives_Arenas_hold(JNIEnv* env, jclass /*type*/,
                                                                    jobject arena) {
  env->CallVoidMethod(arena, methods(env).acquire);
}

JNIEXPORT void JNICALL Java_io_github_rankgauge_natives_Arenas_release(JNIEnv* env, jclass /*type*/,
                                                                       jobject arena) {
  env->CallVoidMethod(arena, methods(env).release);
}
}
// NOLINTEND(readability-identifier-naming)
