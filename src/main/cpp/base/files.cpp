#include "base/files.h"

#include <dirent.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/text.h"

namespace rankgauge {

std::optional<std::string> readWholeFile(const std::string& path) {
  FILE* file = fopen(path.c_str(), "rbe");
  if (file == nullptr) return std::nullopt;
  std::string bytes;
  char part[1U << 12U];
  while (const size_t length = fread(part, 1, sizeof part, file)) bytes.append(part, length);
  const bool failed = ferror(file) != 0;
  fclose(file);
  return failed ? std::nullopt : std::optional(std::move(bytes));
}

std::string lineOf(const std::string& path, const std::string& label) {
  FILE* file = fopen(path.c_str(), "re");
  if (file == nullptr) return "";
  std::string found;
  for (char line[256]; found.empty() && fgets(line, sizeof line, file) != nullptr;) {
    if (label.compare(0, label.size(), line, label.size()) == 0) found = line + label.size();
  }
  fclose(file);
  return trimmed(found, " \t\n");
}

std::vector<std::string> entriesOf(const std::string& folder, const std::string& prefix) {
  std::vector<std::string> names;
  DIR* entries = opendir(folder.c_str());
  if (entries == nullptr) return names;
  while (const dirent* entry = readdir(entries)) {
    const std::string name = entry->d_name;
    if (name[0] != '.' && startsWith(name, prefix)) names.push_back(name);
  }
  closedir(entries);
  std::sort(names.begin(), names.end());
  return names;
}

bool seesOwnProcesses() {
  static const bool sees = lineOf("/proc/self/status", "Pid:") == std::to_string(getpid());
  return sees;
}

std::string variable(const char* name) {
  const char* value = getenv(name);
  return value == nullptr ? "" : value;
}

std::string firstVariable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (!variable(name).empty()) return variable(name);
  }
  return "";
}

}  // namespace rankgauge
