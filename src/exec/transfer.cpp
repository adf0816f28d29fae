#include "exec/transfer.h"

#include <algorithm>
#include <cstring>

#include "exec/unwritten_bytes.h"
#include "os/cpu_topology.h"
#include "support/processor.h"
#include "support/sizes.h"

namespace weft {
namespace {

// Some microseconds of copying.
constexpr size_t chunkBytes = size_t{128} << 10;

// A transfer that would push itself out of the cache is quicker if it never reads its target.
bool shouldStream(const Size3& region) {
  const size_t bytes = volume(region);
  return bytes > chunkBytes && bytes > cpuTopology().cacheBytes / 2 && processor::canStream();
}

template <class Byte>
Byte* addressOf(const Pitched<Byte>& memory, const Size3& at) {
  return memory.start + at[0] + at[1] * memory.rowPitch + at[2] * memory.slicePitch;
}

template <class Byte>
bool isDense(const Pitched<Byte>& memory, const Size3& region) {
  return (region[1] == 1 || memory.rowPitch == region[0]) &&
         (region[2] == 1 || memory.slicePitch == region[0] * region[1]);
}

Size3 asOneRow(const Size3& region) { return {volume(region), 1, 1}; }

// Covers the region with pieces that each lie in one slice: part of a row in whole units, or
// several whole rows.
void forEachPiece(Executor& executor, const Size3& region, size_t unit,
                  FunctionRef<void(const Size3& at, size_t size, size_t rows)> visit) {
  const size_t total = volume(region);
  const size_t step = chunkBytes / unit * unit;
  const auto runChunk = [&](uint32_t chunk) {
    const size_t end = std::min(total, (chunk + size_t{1}) * step);
    size_t done = chunk * step;
    if (done == end) return;
    const size_t row = done / region[0];
    for (Size3 at = {done % region[0], row % region[1], row / region[1]}; done < end;) {
      const size_t size = std::min(region[0] - at[0], end - done);
      size_t rows = size == region[0] ? region[1] - at[1] : 1;
      if (rows * size > end - done) rows = (end - done) / size;
      visit(at, size, rows);
      done += rows * size;
      at = at[1] + rows < region[1] ? Size3{0, at[1] + rows, at[2]} : Size3{0, 0, at[2] + 1};
    }
    processor::fenceStreams();
  };
  if (total <= step)
    runChunk(0);
  else
    executor.forEachChunk(divideRoundingUp(total, step), runChunk);
}

// A call would take longer than a short row's copy. So each is two moves of `Move` bytes, which may
// overlap, for the largest power of two that fits.
template <size_t Move>
void copyShortRows(Pitched<std::byte> target, Pitched<const std::byte> source, size_t size,
                   size_t rows) {
  if constexpr (Move > 1)
    if (size < Move) return copyShortRows<Move / 2>(target, source, size, rows);
  for (; rows > 0; --rows, target.start += target.rowPitch, source.start += source.rowPitch) {
    std::memcpy(target.start, source.start, Move);
    std::memcpy(target.start + size - Move, source.start + size - Move, Move);
  }
}

// The rows of one slice.
void copyRows(Pitched<std::byte> target, Pitched<const std::byte> source, size_t size, size_t rows,
              bool streams) {
  constexpr size_t longestMove = 32;
  if (size <= 2 * longestMove) return copyShortRows<longestMove>(target, source, size, rows);
  for (; rows > 0; --rows, target.start += target.rowPitch, source.start += source.rowPitch)
    if (streams)
      processor::streamBytes(target.start, source.start, size);
    else
      std::memcpy(target.start, source.start, size);
}

}  // namespace

void copyBytes(Executor& executor, void* target, const void* source, size_t size) {
  if (target == source || size == 0) return;
  noteCopied({static_cast<std::byte*>(target)}, {static_cast<const std::byte*>(source)},
             {size, 1, 1});
  const auto to = reinterpret_cast<uintptr_t>(target);
  const auto from = reinterpret_cast<uintptr_t>(source);
  if (size <= chunkBytes || std::max(to, from) - std::min(to, from) < size)
    std::memmove(target, source, size);
  else
    copyRect(executor, {static_cast<std::byte*>(target)}, {static_cast<const std::byte*>(source)},
             {size, 1, 1});
}

void copyRect(Executor& executor, Pitched<std::byte> target, Pitched<const std::byte> source,
              const Size3& region) {
  noteCopied(target, source, region);
  const bool streams = shouldStream(region);
  const bool isOneRun = isDense(target, region) && isDense(source, region);
  const auto copy = [&](const Size3& at, size_t size, size_t rows) {
    if (addressOf(target, at) != addressOf(source, at) ||
        (rows > 1 && target.rowPitch != source.rowPitch))
      copyRows({addressOf(target, at), target.rowPitch}, {addressOf(source, at), source.rowPitch},
               size, rows, streams);
  };
  forEachPiece(executor, isOneRun ? asOneRow(region) : region, 1, copy);
}

void fillBytes(Executor& executor, void* target, size_t size, std::span<const std::byte> pattern) {
  fillRect(executor, {static_cast<std::byte*>(target)}, {size, 1, 1}, pattern);
}

void fillRect(Executor& executor, Pitched<std::byte> target, const Size3& region,
              std::span<const std::byte> pattern) {
  noteWritten(target, region);
  const Size3 runs = isDense(target, region) ? asOneRow(region) : region;
  std::array<std::byte, 8192> tile;
  const size_t tileBytes = std::min(runs[0], tile.size() / pattern.size() * pattern.size());
  std::ranges::copy(pattern, tile.begin());
  for (size_t filled = pattern.size(); filled < tileBytes; filled *= 2)
    std::memcpy(&tile[filled], tile.data(), std::min(filled, tileBytes - filled));

  const bool streams = shouldStream(region);
  forEachPiece(executor, runs, pattern.size(), [&](const Size3& at, size_t size, size_t rows) {
    for (size_t done = 0; done < size; done += tileBytes)
      copyRows({addressOf(target, at) + done, target.rowPitch}, {tile.data(), 0},
               std::min(tileBytes, size - done), rows, streams);
  });
}

}  // namespace weft
