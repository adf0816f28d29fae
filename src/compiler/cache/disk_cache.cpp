// An entry is a file named after its key. It holds the value and then a seal, which is a checksum
// of both. No lock is taken, and no file stays open.
#include "compiler/cache/disk_cache.h"

#include <algorithm>

#include "compiler/cache/cache_folder.h"
#include "os/folders.h"
#include "os/private_file.h"
#include "os/process.h"
#include "support/settings.h"

namespace weft {
namespace {

using Mode = PrivateFile::Mode;

constexpr size_t sealBytes = sizeof(Digest);
constexpr uint64_t blockBytes = 4096;
// An entry's modification time is that of its last use, give or take this much.
constexpr std::chrono::hours useTimeAccuracy(1);

std::string nameOf(const Digest& key) { return fmt::format("{:016x}{:016x}", key[0], key[1]); }

std::string sealOf(const Digest& key, std::string_view value) {
  return serialize(digestOf(serialize(key, digestOf(value))));
}

uint64_t blocksFor(uint64_t bytes) { return (bytes + blockBytes - 1) / blockBytes; }

// Removes the entries that have gone unused for longest. Returns the blocks that are left.
uint64_t prune(const PrivateFolder& folder, uint64_t blocksToKeep) {
  std::vector<PrivateFolder::Entry> entries = folder.list(isCacheEntry);
  std::ranges::sort(entries, std::greater(),
                    [](const auto& entry) { return entry.status.modified; });

  uint64_t seen = 0;
  uint64_t kept = 0;
  for (const PrivateFolder::Entry& entry : entries) {
    seen += blocksFor(entry.status.bytes);
    if (seen <= blocksToKeep)
      kept = seen;
    else
      folder.remove(entry.name);
  }
  return kept;
}

// Counts a new entry, and makes room if the folder has outgrown its limit.
void account(const PrivateFolder& folder, uint64_t blocks, uint64_t limitBlocks) {
  const PrivateFile tally(folder, cacheTallyName, Mode::append);
  // An empty tally may be one that was lost.
  const uint64_t before = tally.status().bytes;
  if (before != 0 && before + blocks <= limitBlocks && tally.write(std::string(blocks, '\0')))
    return;
  const uint64_t left = prune(folder, limitBlocks - limitBlocks / 4);
  if (!tally.resize(left)) folder.remove(cacheTallyName);
}

DiskCache findUserCache() {
  const std::optional<std::string> folder = userCacheFolder();
  return folder && !buildId().empty() ? DiskCache(*folder, settings().cacheBytes) : DiskCache();
}

}  // namespace

const DiskCache& DiskCache::ofUser() {
  static const DiskCache& cache = *new DiskCache(findUserCache());  // Static destructors build too.
  return cache;
}

std::optional<std::string> DiskCache::loadBytes(const Digest& key) const {
  if (limitBytes_ == 0) return std::nullopt;
  const PrivateFolder folder(folder_, Links::follow);
  if (!folder) return std::nullopt;
  const PrivateFile file(folder, nameOf(key), Mode::read);
  const uint64_t size = file.status().bytes;
  if (!file || size < sealBytes || size > limitBytes_) return std::nullopt;

  std::string bytes(size, '\0');
  if (!file.read(bytes) || !bytes.ends_with(sealOf(key, {bytes.data(), size - sealBytes})))
    return std::nullopt;
  if (std::chrono::system_clock::now() - file.status().modified > useTimeAccuracy) file.touch();
  bytes.resize(size - sealBytes);
  return bytes;
}

void DiskCache::storeBytes(const Digest& key, std::string bytes) const {
  bytes += sealOf(key, bytes);
  const uint64_t limitBlocks = limitBytes_ / blockBytes;
  if (blocksFor(bytes.size()) > limitBlocks / 2 ||
      std::max(bytes.size(), 2 * limitBlocks) > largestFileBytes())
    return;
  createPrivateFolder(folder_);
  const PrivateFolder folder(folder_, Links::follow);
  if (!folder) return;

  const std::string name = nameOf(key);
  const std::string draft = fmt::format("{}.{}.new", name, threadId());
  if (PrivateFile(folder, draft, Mode::create).write(bytes) && folder.rename(draft, name))
    account(folder, blocksFor(bytes.size()), limitBlocks);
  else
    folder.remove(draft);
}

}  // namespace weft
