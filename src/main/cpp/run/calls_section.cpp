#include "run/calls_section.h"

#include "recorder/interface.h"

namespace rankgauge {
namespace {

void writeSums(JsonWriter& json, const CallsSection::Sums& sums) {
  json.key("count").value(sums.count);
  json.key("time").value(sums.time);
  json.key("bytes").value(sums.bytes);
  if (sums.procNullCount > 0) json.key("procNullCount").value(sums.procNullCount);
}

}  // namespace

void CallsSection::Sums::add(const Sums& more) {
  count += more.count;
  time += more.time;
  bytes += more.bytes;
  procNullCount += more.procNullCount;
}

void CallsSection::addRecording(int64_t /*rank*/) {
  std::vector<CallGroup> groups;
  recorder::readCalls(
      [](void* list, const CallGroup* group) {
        static_cast<std::vector<CallGroup>*>(list)->push_back(*group);
      },
      &groups);
  for (const CallGroup& group : groups) {
    const bool hasPeer = group.commSize != kProcNull;
    const auto calls = static_cast<double>(group.count);
    const GroupKey key(recorder::regionName(static_cast<int>(group.region)), group.maxBytes,
                       hasPeer ? group.commSize : 0);
    functions_[group.function][key].add({calls, static_cast<double>(group.time),
                                         static_cast<double>(group.bytes), hasPeer ? 0 : calls});
  }
  if (recorder::overflowed()) {
    fputs("rankgauge: the recorder's memory was full, so some MPI calls are missing\n", stderr);
  }
}

void CallsSection::merge(JsonReader& json) {
  const auto readGroup = [&json](std::map<GroupKey, Sums>& groups) {
    GroupKey group;
    Sums sums{};
    json.members([&](const std::string& key) {
      if (key == "region") std::get<0>(group) = json.text();
      if (key == "maxBytes") std::get<1>(group) = json.integer();
      if (key == "commSize") std::get<2>(group) = json.integer();
      if (key == "count") sums.count = json.number();
      if (key == "time") sums.time = json.number();
      if (key == "bytes") sums.bytes = json.number();
      if (key == "procNullCount") sums.procNullCount = json.number();
    });
    groups[group].add(sums);
  };
  json.members([&](const std::string& function) {
    json.members([&](const std::string& key) {
      if (key == "groups")
        json.elements([&](size_t /*index*/) { readGroup(functions_[function]); });
    });
  });
}

std::map<std::string, CallsSection::Sums> CallsSection::byFunction() const {
  std::map<std::string, Sums> all;
  for (const auto& [function, groups] : functions_) {
    for (const auto& [key, sums] : groups) all[function].add(sums);
  }
  return all;
}

void CallsSection::write(JsonWriter& json, const Destination& /*destination*/) const {
  for (const auto& [function, all] : byFunction()) {
    json.key(function).open('{');
    json.key("groups").open('[');
    for (const auto& [key, sums] : functions_.at(function)) {
      const auto& [region, maxBytes, commSize] = key;
      json.open('{');
      json.key("region").text(region);
      json.key("maxBytes").value(maxBytes);
      json.key("commSize").value(commSize);
      writeSums(json, sums);
      json.close('}');
    }
    json.close(']');
    writeSums(json, all);
    json.close('}');
  }
}

}  // namespace rankgauge
