// Any bytes as an entry of the disk cache: under a valid seal, and then as the whole file.
#include <filesystem>
#include <fstream>

#include "compiler/cache/disk_cache.h"
#include "compiler/variants/generate_code.h"
#include "fuzz_target.h"

using namespace weft;
using test::insist;
namespace fs = std::filesystem;

namespace {

struct Folder {
  Folder() { insist(mkdtemp(path.data()), "a folder can be made"); }
  ~Folder() { fs::remove_all(path); }

  std::string path = fs::temp_directory_path() / "weft-fuzz-XXXXXX";
};

// A string is stored as its length and its bytes, so this reads those bytes as a Value.
template <class Value>
void tryAs(const DiskCache& cache, const Digest& key) {
  struct Contents {
    size_t length;
    Value value;
  };
  if (const auto contents = cache.load<Contents>(key))
    insist(serialize(contents->value).size() == contents->length, "a value fills its entry");
}

}  // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const Folder folder;
  const DiskCache cache(folder.path, 1 << 30);
  const Digest key = cacheKey("fuzz");
  const std::string bytes(test::textOf(data, size));

  cache.store(key, bytes);
  insist(cache.load<std::string>(key) == bytes, "what is stored can be loaded");
  tryAs<PortableProgram>(cache, key);
  tryAs<KernelObject>(cache, key);
  tryAs<VariablesObject>(cache, key);

  for (const fs::path& file : fs::directory_iterator(folder.path)) std::fstream(file) << bytes;
  insist(cache.load<std::string>(key).value_or(bytes) == bytes, "damage is a miss");
  return 0;
}
