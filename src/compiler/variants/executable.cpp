#include "compiler/variants/executable.h"

#include <atomic>
#include <mutex>

#include "compiler/variants/code_loader.h"
#include "compiler/variants/tuned_variant.h"
#include "os/fork_safe_mutex.h"
#include "support/error.h"

namespace weft {
namespace {

// Past this many variants of a kernel, new launches share general ones.
constexpr size_t specialisedVariants = 8;

// Small launches borrow the code of larger ones until they have taken this many nanoseconds, which
// is about what code of their own costs.
constexpr uint64_t borrowingLimit = 20'000'000;

struct Compiled {
  VariantKey key;
  std::shared_ptr<TunedVariant> variant;
  std::unique_ptr<const Compiled> older;
};

// A list that only grows, so that it can be read without the lock.
struct Variants {
  ForkSafeMutex compiling;
  std::unique_ptr<const Compiled> newest;
  std::atomic<const Compiled*> published = nullptr;
  std::atomic<size_t> count = 0;
  std::atomic<uint64_t> borrowed = 0;
  std::atomic<bool> needsGroups = false;

  template <class Suits = std::equal_to<>>
  TunedVariant* find(const VariantKey& key, Suits suits = {}) const {
    for (const Compiled* entry = published; entry; entry = entry->older.get())
      if (suits(entry->key, key)) return entry->variant.get();
    return nullptr;
  }
};

}  // namespace

struct Executable::State {
  explicit State(std::shared_ptr<ObjectFiles> files)
      : kernels(files->program().indexCount()),
        loader(std::make_shared<CodeLoader>(std::move(files))) {}

  std::vector<Variants> kernels;
  std::shared_ptr<const CodeLoader> loader;
};

Executable::Executable(std::shared_ptr<const PortableProgram> program, const DiskCache& cache)
    : program_(std::move(program)),
      state_(std::make_unique<State>(std::make_shared<ObjectFiles>(program_, cache))) {}

Executable::Executable(const Executable& original)
    : program_(original.program_),
      state_(std::make_unique<State>(original.state_->loader->files())) {}

Executable::~Executable() = default;

TunedVariant& Executable::variant(size_t kernel, const VariantRequest& request) {
  Variants& variants = state_->kernels[kernel];
  VariantKey key = keyFor(program_->kernelAt(kernel), request, variants.needsGroups);
  if (TunedVariant* found = variants.find(key)) return *found;
  if (TunedVariant* larger = variants.find(key, canStandIn)) {
    variants.borrowed += request.nanoseconds;
    if (variants.borrowed < borrowingLimit) return *larger;
  }
  if (variants.count >= specialisedVariants) {
    key = generalized(std::move(key));
    if (TunedVariant* found = variants.find(key)) return *found;
  }

  std::unique_lock lock(variants.compiling);
  if (TunedVariant* found = variants.find(key)) return *found;
  std::shared_ptr<TunedVariant> made;
  try {
    made = TunedVariant::create(state_->loader, {kernel, key});
  } catch (const Error& error) {
    fail(CL_OUT_OF_RESOURCES, "no code can be generated for kernel '{}': {}",
         program_->kernelAt(kernel).name, error.what());
  }
  if (!made) {
    variants.needsGroups = true;
    lock.unlock();
    return variant(kernel, request);
  }
  auto compiled = std::make_unique<Compiled>(std::move(key), std::move(made));
  compiled->older = std::move(variants.newest);
  variants.newest = std::move(compiled);
  variants.published = variants.newest.get();
  ++variants.count;
  variants.borrowed = 0;
  return *variants.newest->variant;
}

}  // namespace weft
