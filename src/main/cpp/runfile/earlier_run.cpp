#include "runfile/earlier_run.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <iterator>

#include "runfile/output_file.h"

namespace rankgauge {

int setEarlierRunAside(const std::string& folder) {
  const std::string files[] = {folder + "/run.json", folder + "/profile.json",
                               folder + "/stacks.bin"};
  const auto isTaken = [&files](int number) {
    return std::any_of(std::begin(files), std::end(files), [number](const std::string& file) {
      struct stat any {};
      return lstat(numbered(file, number).c_str(), &any) == 0;
    });
  };
  int number = 1;
  while (isTaken(number)) ++number;
  for (const std::string& file : files) {
    if (const int error = moveAside(file, number)) return error;
  }
  return 0;
}

}  // namespace rankgauge
