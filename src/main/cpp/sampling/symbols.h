// Names for code addresses, from the symbol tables of the files that this process has loaded.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace rankgauge {

std::string demangled(const std::string& symbol);
// As "file+0xOFFSET".
std::string withOffset(std::string_view file, uintptr_t offset);

// Fills in each address's function, or else its file and offset. Those in the probe stay empty.
void nameAddresses(std::map<uintptr_t, std::string>& names);

// Replaces the names of those addresses that lie in a function of one file, loaded at `base`.
void nameFromFile(const char* path, uintptr_t base, std::map<uintptr_t, std::string>& names);

}  // namespace rankgauge
