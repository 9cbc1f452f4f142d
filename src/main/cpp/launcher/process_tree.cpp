#include "launcher/process_tree.h"

#include <unistd.h>

#include <csignal>
#include <map>

#include "base/files.h"
#include "base/text.h"

namespace rankgauge::launcher {
namespace {

constexpr int kLooks = 200;
constexpr int kMicrosBetweenLooks = 50000;

struct Process {
  pid_t id;
  pid_t parent;
  // Tells it from a later one with the same id. Empty once it has ended.
  std::string startedAt;
};

Process processOf(pid_t id) {
  const std::string text = readWholeFile("/proc/" + std::to_string(id) + "/stat").value_or("");
  // From the third field on, which follows the name in brackets.
  const std::vector<std::string> fields = split(text.substr(text.rfind(')') + 1), " ");
  if (fields.size() < 20 || fields[0] == "Z") return {id, 0, ""};
  return {id, static_cast<pid_t>(strtol(fields[1].c_str(), nullptr, 10)), fields[19]};
}

bool lives(const Process& process) {
  return !process.startedAt.empty() && processOf(process.id).startedAt == process.startedAt;
}

std::vector<Process> treeOf(pid_t root) {
  std::multimap<pid_t, Process> children;
  for (const std::string& name : entriesOf("/proc")) {
    const auto id = static_cast<pid_t>(strtol(name.c_str(), nullptr, 10));
    if (const Process process = processOf(id); id > 0) children.emplace(process.parent, process);
  }
  std::vector<Process> tree{processOf(root)};
  for (size_t i = 0; i < tree.size(); ++i) {
    const auto [first, end] = children.equal_range(tree[i].id);
    for (auto child = first; child != end; ++child) tree.push_back(child->second);
  }
  return tree;
}

}  // namespace

void endProcessTree(pid_t root) {
  if (!seesOwnProcesses()) {
    kill(root, SIGTERM);
    return;
  }
  const std::vector<Process> tree = treeOf(root);
  const auto signalAll = [&tree](int signal) {
    for (const Process& process : tree) {
      if (lives(process)) kill(process.id, signal);
    }
  };
  signalAll(SIGTERM);
  for (int look = 0; look < kLooks && std::any_of(tree.begin(), tree.end(), lives); ++look)
    usleep(kMicrosBetweenLooks);
  signalAll(SIGKILL);
}

}  // namespace rankgauge::launcher
