#include "sampling/java_threads.h"

#include <unistd.h>

#include "base/errors.h"
#include "base/signals.h"
#include "base/text.h"
#include "recorder/interface.h"
#include "sampling/java_frames.h"

namespace rankgauge {
namespace {

constexpr int kLookMicros = 500000;
// In looks. The first reading is there when the watcher describes the rank.
constexpr int kFirstReading = 3;
constexpr int kLongestPause = 16;
constexpr int kDeepest = 64;
constexpr size_t kFramesShown = 12;

JavaThreads* published;
jvmtiEnv* tools;
std::atomic<bool> hasEnded;

// The JVM's own threads, and those of its flight recorder and of our profiler and tests, wake none
// of the program's. Other threads of the JDK do, as the one that waits for a child process.
bool isOfProgram(const std::string& name) {
  constexpr const char* kOthers[] = {
      "Reference Handler", "Finalizer",           "Common-Cleaner", "Cleaner-", "JFR ",
      "rankgauge-profile", "rankgauge-time-limit"};
  return std::none_of(std::begin(kOthers), std::end(kOthers),
                      [&name](const char* start) { return startsWith(name, start); });
}

char stateOf(jthread thread, const std::vector<JavaFrame>& frames) {
  const auto own = std::find_if(frames.begin(), frames.end(),
                                [](const JavaFrame& frame) { return !frame.isOfJdk(); });
  if (frames[0].isOfBinding()) return JavaThreads::kInMpi;
  jint state = 0;
  tools->GetThreadState(thread, &state);
  if ((state & JVMTI_THREAD_STATE_RUNNABLE) != 0) return JavaThreads::kRunnable;
  // A team's members wait with a time limit, but only for each other.
  const bool isInTeam = own != frames.end() && own->isOfTeam();
  return isInTeam || (state & JVMTI_THREAD_STATE_WAITING_WITH_TIMEOUT) == 0
             ? JavaThreads::kWaiting
             : JavaThreads::kSleeping;
}

std::string lineOf(jthread thread, JavaFrames& reader) {
  jvmtiThreadInfo info{};
  if (tools->GetThreadInfo(thread, &info) != JVMTI_ERROR_NONE) return "";
  const std::string name = takeText(*tools, info.name);
  if (!isOfProgram(name)) return "";
  const std::vector<JavaFrame> frames = reader.of(thread, kDeepest);
  if (frames.empty()) return "";
  std::string line(1, stateOf(thread, frames));
  const auto add = [&line](std::string field) {
    std::replace_if(
        field.begin(), field.end(), [](unsigned char any) { return any < ' '; }, '?');
    line.append("\t").append(field.empty() ? " " : field);
  };
  add(name);
  add(siteAmong(frames));
  for (size_t i = 0; i < std::min(frames.size(), kFramesShown); ++i) add(frames[i].text());
  return line + "\n";
}

// Each stack is a handshake with that thread alone, so no other thread stops.
void readThreads(int64_t steps) {
  jint count = 0;
  jthread* threads = nullptr;
  if (tools->GetAllThreads(&count, &threads) != JVMTI_ERROR_NONE) return;
  JavaFrames reader(*tools);
  std::string text;
  for (int i = 0; i < count; ++i) {
    const std::string line = lineOf(threads[i], reader);
    if (text.size() + line.size() < sizeof published->text - 16) {
      text += line;
    } else {
      // It stands for those that find no room.
      text += std::string(1, JavaThreads::kSleeping) + "\t \t \n";
      break;
    }
  }
  tools->Deallocate(reinterpret_cast<unsigned char*>(threads));
  published->steps = -1;
  published->text[text.copy(published->text, sizeof published->text - 1)] = '\0';
  published->steps = steps;
}

// It belongs to the JVM only for the moment, so that the program never sees it for long.
void readAttached(int64_t steps) {
  JavaVM* jvm = ownJvm();
  JNIEnv* calls = nullptr;
  JavaVMAttachArgs settings{JNI_VERSION_1_8, const_cast<char*>("rankgauge-status"), nullptr};
  if (jvm == nullptr ||
      jvm->AttachCurrentThreadAsDaemon(reinterpret_cast<void**>(&calls), &settings) != JNI_OK)
    return;
  if (tools == nullptr) tools = newToolsWithLines();
  if (tools != nullptr) errorOf([steps] { readThreads(steps); });
  jvm->DetachCurrentThread();
}

void* readWhileHeld(void* /*unused*/) {
  int64_t before = -1;
  for (int64_t looks = 0, due = 0; usleep(kLookMicros), !hasEnded; ++looks) {
    const int64_t steps = recorder::stepsOfAllThreads();
    if (std::exchange(before, steps) != steps) {
      looks = 0;
      due = kFirstReading;
    } else if (looks >= due) {
      readAttached(steps);
      due += std::min<int64_t>(due, kLongestPause);
    }
  }
  return nullptr;
}

}  // namespace

const JavaThreads* beginReadingJavaThreads() {
  if (ownJvm() == nullptr) return nullptr;
  published = static_cast<JavaThreads*>(recorder::allocateInArena(sizeof(JavaThreads)));
  if (published == nullptr) return nullptr;
  published->steps = -1;
  startDetachedThread(readWhileHeld);
  return published;
}

void endReadingJavaThreads() { hasEnded = true; }

}  // namespace rankgauge
