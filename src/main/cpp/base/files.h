// Reads small files, folders and variables.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace rankgauge {

// Empty if it cannot be read; errno then tells why.
std::optional<std::string> readWholeFile(const std::string& path);

// What follows a label on the first line that begins with it; empty if there is none.
std::string lineOf(const std::string& path, const std::string& label = "");

// The names in a folder that begin with a prefix and are not hidden, in order.
std::vector<std::string> entriesOf(const std::string& folder, const std::string& prefix = "");

// In the /proc of another PID namespace, a process's number is another's.
bool seesOwnProcesses();

// Empty if it is unset.
std::string variable(const char* name);
// The first value that is not empty.
std::string firstVariable(std::initializer_list<const char*> names);

}  // namespace rankgauge
