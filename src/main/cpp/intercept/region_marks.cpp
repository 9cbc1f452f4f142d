// The functions behind include/rankgauge.h and include/rankgauge.f90. Programs carry copies of
// those files, so this ABI must never change.
#include <atomic>
#include <cstdio>
#include <string>
#include <string_view>

#include "base/utf8.h"
#include "recorder/interface.h"

namespace rankgauge {
namespace {

constexpr size_t kLongestName = 1U << 16U;

// The run file is UTF-8. A byte that is not, as from a source file in Latin-1, is spelled \xE9.
int idOf(std::string_view name) {
  std::string spelled;
  size_t copied = 0;
  for (size_t at = 0; at < name.size();) {
    const size_t length = sequenceLength(name.substr(at));
    if (length == 0) {
      char escape[5];
      snprintf(escape, sizeof escape, "\\x%02X", static_cast<unsigned char>(name[at]));
      spelled.append(name.substr(copied, at - copied)).append(escape);
      copied = at + 1;
    }
    at += length == 0 ? 1 : length;
  }
  if (copied > 0) name = spelled.append(name.substr(copied));
  return recorder::regionId(name);
}

// Once, since a mistake in a loop would flood the job's output.
void ignore(std::string_view name, const char* reason) {
  static std::atomic<bool> warned;
  if (warned.exchange(true)) return;
  fprintf(stderr, "rankgauge: a mark of the region '%.*s' is ignored: %s\n",
          static_cast<int>(name.substr(0, 60).size()), name.data(), reason);
}

template <class Change>
void mark(std::string_view name, Change change, const char* failure) {
  if (name.size() > kLongestName) return ignore(name, "a name may have 65,536 bytes");
  const int id = idOf(name);
  if (id < 0) return ignore(name, "a process may have 65,536 regions");
  if (id == kGlobalRegion) return ignore(name, "that is the whole run");
  if (!change(id)) ignore(name, failure);
}

}  // namespace
}  // namespace rankgauge

#pragma GCC visibility push(default)

extern "C" void rankgauge_start_region(const char* name, size_t length) {
  rankgauge::mark({name, length}, rankgauge::recorder::startRegion, "there is no memory left");
}

extern "C" void rankgauge_stop_region(const char* name, size_t length) {
  rankgauge::mark({name, length}, rankgauge::recorder::stopRegion, "it is not open");
}

extern "C" void rankgauge_region_moved(const char* name, size_t length, double bytes) {
  const auto add = [bytes](int region) {
    const bool fits = bytes >= 0 && bytes < static_cast<double>(INT64_MAX);
    if (fits) rankgauge::recorder::addMovedBytes(region, static_cast<int64_t>(bytes));
    return fits;
  };
  rankgauge::mark({name, length}, add, "its bytes are negative, or too many");
}

#pragma GCC visibility pop
