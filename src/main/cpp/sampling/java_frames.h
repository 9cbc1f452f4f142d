// The stacks of this process's Java threads, through JVM TI.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/own_jvm.h"

namespace rankgauge {

struct JavaMethod {
  // With dots, and with its class.
  std::string name;
  std::string file;
  std::map<jlocation, int> lineFrom;
  bool isOfProgram = false;
};

struct JavaFrame {
  const JavaMethod* method;
  jlocation location;

  bool isOfJdk() const;
  bool isOfTeam() const;
  // Whether it is a native method of a binding of MPI.
  bool isOfBinding() const;
  // "file:line", or without lines the method.
  std::string site() const;
  // "method (file:line)".
  std::string text() const;
};

class JavaFrames {
 public:
  explicit JavaFrames(jvmtiEnv& tools) : tools_(tools) {}

  // The innermost first, and valid until the next call. Null stands for the calling thread.
  std::vector<JavaFrame> of(jthread thread, int deepest);

 private:
  jvmtiEnv& tools_;
  std::unordered_map<jmethodID, JavaMethod> methods_;
};

// Null on a thread that belongs to no JVM.
jvmtiEnv* newToolsWithLines();
// Takes over a string that the JVM has allocated, which may be null.
std::string takeText(jvmtiEnv& tools, char* text);

// That of the innermost frame outside the JDK and the bindings; empty if there is none.
std::string siteAmong(const std::vector<JavaFrame>& frames);
// The same for the calling thread. For one thread at a time.
std::string javaSite();

}  // namespace rankgauge
