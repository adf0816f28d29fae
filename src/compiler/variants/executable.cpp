#include "compiler/variants/executable.h"

#include <atomic>
#include <mutex>

#include "compiler/variants/code_loader.h"
#include "compiler/variants/small_arguments.h"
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
  VariantKey key;  // Without its small arguments.
  std::shared_ptr<TunedVariant> variant;
  const Compiled* narrower;  // The last one with the same key, which binds more arguments.
  std::unique_ptr<const Compiled> older;
};

// The arguments of one launch.
struct Arguments {
  bool have(SmallArgument argument) const { return hasValue(kernel, block, argument); }

  // Of the variants with one key, the one that binds the most and is right.
  TunedVariant* choose(const Compiled* widest) const {
    TunedVariant* chosen = nullptr;
    for (const Compiled* entry = widest; entry; entry = entry->narrower)
      if (std::ranges::all_of(entry->variant->boundArguments(),
                              [&](SmallArgument argument) { return have(argument); }))
        chosen = entry->variant.get();
    return chosen;
  }

  // An argument that has changed will change again. After a second change, none is trusted.
  std::vector<SmallArgument> toOffer(const Compiled* widest) const {
    if (!widest) return smallArgumentsOf(kernel, block);
    std::vector<SmallArgument> steady;
    if (!widest->narrower)
      std::ranges::copy_if(widest->variant->boundArguments(), std::back_inserter(steady),
                           [&](SmallArgument argument) { return have(argument); });
    return steady;
  }

  const KernelInfo& kernel;
  const std::byte* block;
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
  const Compiled* find(const VariantKey& key, Suits suits = {}) const {
    for (const Compiled* entry = published; entry; entry = entry->older.get())
      if (suits(entry->key, key)) return entry;
    return nullptr;
  }

  // The key that a costly kernel's further sizes of group share, until they have run for as long as
  // compiling takes.
  VariantKey sharedByGroups(const VariantKey& key, uint64_t nanoseconds) {
    const Compiled* other = find(key, differsInGroups);
    const uint64_t cost = other ? other->variant->compileMilliseconds() : 0;
    if (cost < costlyMilliseconds) return key;
    borrowed += nanoseconds;
    if (borrowed >= cost * 1'000'000) return key;
    return withAnyGroups(key, std::max(key.groupCapacity, other->key.groupCapacity));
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
  const Arguments arguments = {program_->kernelAt(kernel), request.arguments};
  VariantKey key = keyFor(arguments.kernel, request, variants.needsGroups);
  if (TunedVariant* found = arguments.choose(variants.find(key))) return *found;
  if (TunedVariant* larger = arguments.choose(variants.find(key, canStandIn))) {
    variants.borrowed += request.nanoseconds;
    if (variants.borrowed < borrowingLimit) return *larger;
  }
  const bool isGeneral = variants.count >= specialisedVariants;
  key = isGeneral ? generalized(key) : variants.sharedByGroups(key, request.nanoseconds);
  if (TunedVariant* found = arguments.choose(variants.find(key))) return *found;

  std::unique_lock lock(variants.compiling);
  const Compiled* narrower = variants.find(key);
  if (TunedVariant* found = arguments.choose(narrower)) return *found;
  VariantName name = {kernel, key};
  if (!isGeneral) name.key.smallArguments = arguments.toOffer(narrower);
  std::shared_ptr<TunedVariant> made;
  try {
    made = TunedVariant::create(state_->loader, name);
  } catch (const Error& error) {
    fail(CL_OUT_OF_RESOURCES, "no code can be generated for kernel '{}': {}", arguments.kernel.name,
         error.what());
  }
  if (!made) {
    variants.needsGroups = true;
    lock.unlock();
    return variant(kernel, request);
  }
  auto compiled = std::make_unique<Compiled>(std::move(key), std::move(made), narrower);
  compiled->older = std::move(variants.newest);
  variants.newest = std::move(compiled);
  variants.published = variants.newest.get();
  ++variants.count;
  variants.borrowed = 0;
  return *variants.newest->variant;
}

}  // namespace weft
