// An entry is a file named after its key. It holds the value and then a seal, which is a checksum
// of both. No lock is taken, and no file stays open.
#include "compiler/cache/disk_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <filesystem>

#include "compiler/cache/cache_folder.h"
#include "os/private_file.h"
#include "support/settings.h"

namespace weft {
namespace {

constexpr size_t sealBytes = sizeof(Digest);
constexpr uint64_t blockBytes = 4096;
// An entry's modification time is that of its last use, give or take this much.
constexpr time_t useSeconds = 3600;

std::string nameOf(const Digest& key) { return fmt::format("{:016x}{:016x}", key[0], key[1]); }

std::string sealOf(const Digest& key, std::string_view value) {
  return serialize(digestOf(serialize(key, digestOf(value))));
}

uint64_t blocksFor(uint64_t bytes) { return (bytes + blockBytes - 1) / blockBytes; }

// Under sudo, a folder of root's in another user's home would lock that user out.
void createFolder(const std::filesystem::path& path) {
  struct stat parent{};
  if (stat(path.parent_path().c_str(), &parent) != 0 && path.has_relative_path())
    createFolder(path.parent_path());
  if (stat(path.parent_path().c_str(), &parent) == 0 && (geteuid() != 0 || parent.st_uid == 0))
    mkdir(path.c_str(), S_IRWXU);
}

// Writing beyond this would raise SIGXFSZ.
uint64_t largestFile() {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : 0;
}

// Removes the entries that have gone unused for longest. Returns the blocks that are left.
uint64_t prune(const PrivateFile& folder, uint64_t blocksToKeep) {
  struct Entry {
    std::pair<time_t, long> lastUse;
    uint64_t blocks;
    std::string name;
  };
  std::vector<Entry> entries;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(
      fdopendir(fcntl(folder.descriptor(), F_DUPFD_CLOEXEC, 0)), closedir);
  while (const dirent* item = listing ? readdir(listing.get()) : nullptr) {
    struct stat status{};
    if (isCacheEntry(item->d_name) &&
        fstatat(folder.descriptor(), item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
      entries.push_back({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
                         blocksFor(status.st_size),
                         item->d_name});
  }
  std::ranges::sort(entries, std::greater(), &Entry::lastUse);

  uint64_t seen = 0;
  uint64_t kept = 0;
  for (const Entry& entry : entries) {
    seen += entry.blocks;
    if (seen <= blocksToKeep)
      kept = seen;
    else
      unlinkat(folder.descriptor(), entry.name.c_str(), 0);
  }
  return kept;
}

// Counts a new entry, and makes room if the folder has outgrown its limit.
void account(const PrivateFile& folder, uint64_t blocks, uint64_t limitBlocks) {
  const PrivateFile tally(folder.descriptor(), cacheTallyName,
                          O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW);
  // An empty tally may be one that was lost.
  const uint64_t before = tally.status().st_size;
  if (before != 0 && before + blocks <= limitBlocks && tally.write(std::string(blocks, '\0')))
    return;
  const uint64_t left = prune(folder, limitBlocks - limitBlocks / 4);
  if (!tally || ftruncate(tally.descriptor(), left) != 0)
    unlinkat(folder.descriptor(), cacheTallyName, 0);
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
  const PrivateFile folder(AT_FDCWD, folder_, O_RDONLY | O_DIRECTORY);
  if (!folder) return std::nullopt;
  const PrivateFile file(folder.descriptor(), nameOf(key), O_RDONLY | O_NOFOLLOW);
  const uint64_t size = file.status().st_size;
  if (!file || size < sealBytes || size > limitBytes_) return std::nullopt;

  std::string bytes(size, '\0');
  if (read(file.descriptor(), bytes.data(), size) != std::ssize(bytes) ||
      !bytes.ends_with(sealOf(key, {bytes.data(), size - sealBytes})))
    return std::nullopt;
  if (std::time(nullptr) - file.status().st_mtime > useSeconds)
    futimens(file.descriptor(), nullptr);
  bytes.resize(size - sealBytes);
  return bytes;
}

void DiskCache::storeBytes(const Digest& key, std::string bytes) const {
  bytes += sealOf(key, bytes);
  const uint64_t limitBlocks = limitBytes_ / blockBytes;
  if (blocksFor(bytes.size()) > limitBlocks / 2 ||
      std::max(bytes.size(), 2 * limitBlocks) > largestFile())
    return;
  if (access(folder_.c_str(), F_OK) != 0) createFolder(folder_);
  const PrivateFile folder(AT_FDCWD, folder_, O_RDONLY | O_DIRECTORY);
  if (!folder) return;

  const std::string name = nameOf(key);
  const std::string draft = fmt::format("{}.{}.new", name, gettid());
  const int at = folder.descriptor();
  if (PrivateFile(at, draft, O_WRONLY | O_CREAT | O_EXCL).write(bytes) &&
      renameat(at, draft.c_str(), at, name.c_str()) == 0)
    account(folder, blocksFor(bytes.size()), limitBlocks);
  else
    unlinkat(at, draft.c_str(), 0);
}

}  // namespace weft
