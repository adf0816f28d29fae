// Keeps the compiler's results between processes. docs/cache.md describes it.
#pragma once

#include "compiler/cache/digest.h"
#include "compiler/serialize.h"
#include "os/build_id.h"

namespace weft {

// `inputs` are all that a result depends on, besides the driver itself.
template <class... Inputs>
Digest cacheKey(std::string_view kind, const Inputs&... inputs) {
  return digestOf(serialize(buildId(), kind, inputs...));
}

// Any number of threads and processes may share a folder. Whatever goes wrong there is a miss.
class DiskCache {
 public:
  // Keeps nothing.
  DiskCache() = default;
  DiskCache(std::string folder, uint64_t limitBytes)
      : folder_(std::move(folder)), limitBytes_(limitBytes) {}

  // The one that the environment asks for.
  static const DiskCache& ofUser();

  template <class Value>
  std::optional<Value> load(const Digest& key) const {
    const std::optional<std::string> bytes = loadBytes(key);
    return bytes ? deserialize<Value>(*bytes) : std::nullopt;
  }

  void store(const Digest& key, const auto& value) const {
    if (limitBytes_ != 0) storeBytes(key, serialize(value));
  }

  // Returns the stored value, or else what `make` returns, which it stores.
  auto obtain(const Digest& key, auto make) const {
    if (auto stored = load<decltype(make())>(key)) return std::move(*stored);
    auto value = make();
    store(key, value);
    return value;
  }

 private:
  std::optional<std::string> loadBytes(const Digest& key) const;
  void storeBytes(const Digest& key, std::string bytes) const;

  std::string folder_;
  uint64_t limitBytes_ = 0;
};

}  // namespace weft
