// The JVM's archive of the classes that a report needs, which halves the command's start. It fits
// only one JVM and one copy of the jar, so the first `run` makes it, beside the jar.
#pragma once

#include <string>

#include "launcher/messages.h"

namespace rankgauge::launcher {

class ClassArchive {
 public:
  ClassArchive(const std::string& java, const std::string& classPath);

  // The JVM's options that use the archive, if there is one.
  Words optionsToUse() const;

  // Whether there is none yet, and this process could make it.
  bool isWanted() const;
  // The option with which a JVM lists the classes that it loads.
  std::string optionToList() const;
  // Makes the archive from that list if the JVM has succeeded, and removes the list.
  void finish(bool succeeded) const;

 private:
  bool dump(const std::string& into) const;
  void removeStale() const;

  std::string java_;
  std::string jar_;
  // Empty if there can be none.
  std::string path_;
  std::string list_;
};

}  // namespace rankgauge::launcher
