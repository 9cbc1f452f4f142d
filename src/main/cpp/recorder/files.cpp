#include "recorder/files.h"

#include "base/file_patterns.h"
#include "base/packing.h"

namespace rankgauge {
namespace {

// With more rows in use than the first, a new file joins those with names like its own.
constexpr int kMostPaths = 512;
constexpr int kMostPatterns = 1024;

// 0 if it has no row, and cannot have one.
int rowOf(FileTable& table, std::string_view path, int mostRows, size_t mostBytes) {
  const uint64_t hash = checksumOf(path) | 1U;
  for (uint64_t slot = hash >> 32U;; ++slot) {
    const auto id = static_cast<int>(1 + slot % (FileTable::kRows - 1));
    FileRow& row = table.rows[id];
    uint64_t owner = row.hash;
    if (owner == 0) {
      if (table.used >= mostRows || table.pathBytes + path.size() > mostBytes) return 0;
      if (!row.hash.compare_exchange_strong(owner, hash) && owner != hash) continue;
    }
    if (owner == hash) return id;
    if (owner != 0) continue;
    ++table.used;
    row.pathAt = table.pathBytes.fetch_add(path.size());
    if (row.pathAt + path.size() > sizeof table.paths) return id;
    row.pathLength = path.copy(table.paths + row.pathAt, path.size());
    return id;
  }
}

void add(std::atomic<int64_t>& sum, int64_t more) {
  sum.fetch_add(more, std::memory_order_relaxed);
}

}  // namespace

int recorder::fileId(char* path, size_t length) {
  FileTable* table = state->files;
  if (table == nullptr) return 0;
  const int id = rowOf(*table, {path, length}, kMostPaths, sizeof table->paths / 2);
  return id != 0
             ? id
             : rowOf(*table, {path, makePattern(path, length)}, kMostPatterns, sizeof table->paths);
}

Ticks recorder::beginFileAccess() {
  const Thread* thread = ownThread();
  const bool counts =
      measuring && (thread == nullptr || (thread->pauses == 0 && thread->enteredAt.get() == 0));
  return counts ? state->clock.now() : 0;
}

void recorder::endFileAccess(int file, FileAccess access, int64_t bytes, Ticks began) {
  const Ticks ticks = state->clock.now() - began;
  if (state->files == nullptr) return;
  FileRow& row = state->files->rows[file];
  add(row.calls[static_cast<int>(access)], 1);
  if (access <= FileAccess::kWrite) add(row.bytes[static_cast<int>(access)], bytes);
  if (access == FileAccess::kSync) add(row.syncTicks, ticks);
  add(row.ticks, ticks);
  if (Thread* thread = ownThread()) {
    Progress& extra = thread->changeExtra();
    (thread->enteredAt.get() == 0 ? extra.files : extra.mpiFiles) += ticks;
    extra.probe += state->clock.costOfInterval();
    // Blocking on a file between two polls is no sleep.
    thread->forgetPolling();
    if (began + ticks >= thread->dueAt.get()) sampleFileAccess(*thread, began, began + ticks);
  }
}

void recorder::readFiles(void (*visit)(void* context, std::string_view path, const FileSums& sums),
                         void* context) {
  if (!prepare() || state->files == nullptr) return;
  for (const FileRow& row : state->files->rows) {
    const auto count = [&row](FileAccess access) {
      return row.calls[static_cast<int>(access)].load();
    };
    if (row.ticks <= 0) continue;
    const std::string_view path =
        row.pathLength == 0 ? kOtherFiles
                            : std::string_view(state->files->paths + row.pathAt, row.pathLength);
    visit(context, path,
          {row.bytes[0], row.bytes[1], count(FileAccess::kRead), count(FileAccess::kWrite),
           count(FileAccess::kSync), count(FileAccess::kOpen), state->clock.nanos(row.ticks),
           state->clock.nanos(row.syncTicks)});
  }
}

}  // namespace rankgauge
