#include "run/io_section.h"

#include "base/file_patterns.h"
#include "base/ranges.h"
#include "base/utf8.h"
#include "recorder/interface.h"

namespace rankgauge {
namespace {

constexpr size_t kMostFiles = 1000;

constexpr std::pair<const char*, int64_t FileSums::*> kFields[] = {
    {"readBytes", &FileSums::readBytes}, {"writtenBytes", &FileSums::writtenBytes},
    {"reads", &FileSums::reads},         {"writes", &FileSums::writes},
    {"syncs", &FileSums::syncs},         {"opens", &FileSums::opens},
    {"time", &FileSums::time},           {"syncTime", &FileSums::syncTime}};

}  // namespace

void IoSection::add(const std::string& path, const File& more) {
  File& file = files_[path];
  // Every rank opens a file of MPI's, so those count only until one accesses it.
  const auto accesses = [](const File& any) {
    return any.sums.reads + any.sums.writes + any.sums.syncs > 0;
  };
  Ranges ranks;
  if (accesses(file) || !accesses(more)) ranks.add(file.ranks);
  if (accesses(more) || !accesses(file)) ranks.add(more.ranks);
  file.ranks = ranks.text();
  for (const auto& [key, field] : kFields) file.sums.*field += more.sums.*field;
}

void IoSection::addRecording(int64_t rank) {
  using Context = std::pair<IoSection*, std::string>;
  Context own(this, std::to_string(rank));
  recorder::readFiles(
      [](void* context, std::string_view path, const FileSums& sums) {
        const auto& [section, ranks] = *static_cast<Context*>(context);
        section->add(asValidUtf8(path), {ranks, sums});
      },
      &own);
  bound();
}

void IoSection::merge(JsonReader& json) {
  const auto readFile = [&](size_t /*index*/) {
    std::string path;
    File file;
    json.members([&](const std::string& key) {
      if (key == "path") path = json.text();
      if (key == "ranks") file.ranks = json.text();
      for (const auto& [name, field] : kFields) {
        if (key == name) file.sums.*field = json.integer();
      }
    });
    add(path, file);
  };
  json.members([&](const std::string& key) {
    if (key == "files") json.elements(readFile);
  });
  bound();
}

std::map<std::string, IoSection::File> IoSection::takeCheapest(size_t kept) {
  std::multimap<int64_t, std::string> byTime;
  for (const auto& [path, file] : files_) byTime.emplace(file.sums.time, path);
  std::map<std::string, File> taken;
  for (auto cheapest = byTime.begin(); files_.size() > kept; ++cheapest)
    taken.insert(files_.extract(cheapest->second));
  return taken;
}

void IoSection::bound() {
  if (files_.size() <= kMostFiles) return;
  for (const auto& [path, file] : takeCheapest(kMostFiles / 2)) {
    std::string pattern = path;
    pattern.resize(makePattern(pattern.data(), pattern.size()));
    add(pattern, file);
  }
  for (const auto& [path, file] : takeCheapest(kMostFiles - 1)) add(std::string(kOtherFiles), file);
}

void IoSection::write(JsonWriter& json, const Destination& /*destination*/) const {
  json.key("files").open('[');
  for (const auto& [path, file] : files_) {
    json.open('{');
    json.key("path").text(path);
    json.key("ranks").text(file.ranks);
    for (const auto& [key, field] : kFields) json.key(key).value(file.sums.*field);
    json.close('}');
  }
  json.close(']');
}

}  // namespace rankgauge
