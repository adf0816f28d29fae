#include "compiler/variants/executable.h"

#include <atomic>
#include <forward_list>
#include <mutex>

#include "compiler/cache/disk_cache.h"
#include "compiler/instrument/debugger_entry.h"
#include "compiler/instrument/perf_map.h"
#include "compiler/instrument/profile_log.h"
#include "compiler/target/loaded_object.h"
#include "compiler/variants/driver_functions.h"
#include "compiler/variants/generate_code.h"
#include "compiler/variants/kernel_slicer.h"
#include "os/fork_safe_mutex.h"
#include "support/error.h"
#include "support/settings.h"

namespace weft {
namespace {

// Past this many variants of a kernel, new launches share general ones.
constexpr size_t specialisedVariants = 8;

// Small launches borrow the code of larger ones until they have taken this many nanoseconds, which
// is about what code of their own costs.
constexpr uint64_t borrowingLimit = 20'000'000;

struct Compiled {
  VariantKey key;
  LoadedObject code;
  Variant variant;
  std::unique_ptr<DebuggerEntry> debuggerEntry;
  std::unique_ptr<const Compiled> older;
};

// A list that only grows, so that it can be read without the lock.
struct Variants {
  std::unique_ptr<const Compiled> newest;
  std::atomic<const Compiled*> published = nullptr;
  std::atomic<size_t> count = 0;
  std::atomic<uint64_t> borrowed = 0;
  std::atomic<bool> needsGroups = false;

  template <class Suits = std::equal_to<>>
  const Variant* find(const VariantKey& key, Suits suits = {}) const {
    for (const Compiled* entry = published; entry; entry = entry->older.get())
      if (suits(entry->key, key)) return &entry->variant;
    return nullptr;
  }
};

// A setting counts as one that changes code, unless it is cleared here.
Digest digestOfInputs(const PortableProgram& program) {
  Settings relevant = settings();
  relevant.logErrors = false;
  relevant.cacheBytes = 0;
  relevant.checkLog.clear();
  relevant.profileFile.clear();
  relevant.writesPerfMap = false;
  relevant.streamedBytes = 0;
  return digestOf(serialize(digestOf(program.bitcode), cpuLevel(), relevant));
}

// Makes the object files, which hold no address, and so serve an executable and all of its copies.
class ObjectFiles {
 public:
  ObjectFiles(const PortableProgram& program, const DiskCache& cache)
      : program_(program),
        cache_(cache),
        inputs_(digestOfInputs(program)),
        kernels_(program.indexCount()) {
    if (program.variableBytes != 0)
      variables_ =
          cache.obtain(cacheKey("variables", inputs_), [&] { return generateVariables(program); });
  }

  const std::optional<VariablesObject>& variables() const { return variables_; }
  ForkSafeMutex& mutexOf(size_t kernel) { return kernels_[kernel].mutex; }

  // Needs the kernel's mutex.
  KernelObject obtain(size_t kernel, const VariantKey& key) {
    auto& kept = kernels_[kernel].kept;
    for (const auto& [own, object] : kept)
      if (own == key) return object;
    KernelObject made = cache_.obtain(cacheKey("kernel", inputs_, kernel, key), [&] {
      return slicer_.isWorthwhile() ? generateKernel(slicer_.slice(kernel), 0, key)
                                    : generateKernel(program_, kernel, key);
    });
    // Without variables, there is no reason for a copy.
    if (variables_) kept.emplace_front(key, made);
    return made;
  }

 private:
  struct OfKernel {
    ForkSafeMutex mutex;
    std::forward_list<std::pair<VariantKey, KernelObject>> kept;
  };

  const PortableProgram& program_;
  const DiskCache& cache_;
  const Digest inputs_;
  KernelSlicer slicer_{program_};
  std::optional<VariablesObject> variables_;
  std::vector<OfKernel> kernels_;
};

}  // namespace

struct Executable::State {
  State(const PortableProgram& program, std::shared_ptr<ObjectFiles> objectFiles)
      : program(program), files(std::move(objectFiles)), kernels(program.indexCount()) {
    const std::optional<VariablesObject>& made = files->variables();
    if (!made) return;
    variables = LoadedObject(made->object, {});
    for (const std::string& name : made->names) imports[name] = variables->address(name);
  }

  // Null if the kernel turns out to need a key that runs by group.
  std::unique_ptr<Compiled> loadVariant(size_t kernel, const VariantKey& key) {
    const std::string& name = program.kernelAt(kernel).name;
    ProfiledSpan span({Activity::generateKernel, name});
    const KernelObject made = files->obtain(kernel, key);
    if (made.needsGroups) return nullptr;
    span.setLanes(made.lanes);
    LoadedObject code(made.object, imports);
    if (settings().writesPerfMap) addToPerfMap(name, code);
    const Variant variant{reinterpret_cast<KernelEntry>(code.address(made.entryName)),
                          made.scratchBytes,
                          made.unit,
                          made.grain,
                          made.stackBytes,
                          made.waits};
    writeSourceCopies(made.sourceCopies);
    auto entry = made.hasDebugInfo ? std::make_unique<DebuggerEntry>(made.object, code) : nullptr;
    return std::make_unique<Compiled>(key, std::move(code), variant, std::move(entry));
  }

  const PortableProgram& program;
  const std::shared_ptr<ObjectFiles> files;
  std::map<std::string, void*> imports = driverFunctions();
  std::optional<LoadedObject> variables;
  std::vector<Variants> kernels;
};

Executable::Executable(std::shared_ptr<const PortableProgram> program, const DiskCache& cache)
    : program_(std::move(program)),
      state_(std::make_unique<State>(*program_, std::make_shared<ObjectFiles>(*program_, cache))) {}

Executable::Executable(const Executable& original)
    : program_(original.program_),
      state_(std::make_unique<State>(*program_, original.state_->files)) {}

Executable::~Executable() = default;

const Variant& Executable::variant(size_t kernel, const VariantRequest& request) {
  Variants& variants = state_->kernels[kernel];
  VariantKey key = keyFor(program_->kernelAt(kernel), request, variants.needsGroups);
  if (const Variant* found = variants.find(key)) return *found;
  if (const Variant* larger = variants.find(key, canStandIn)) {
    variants.borrowed += request.nanoseconds;
    if (variants.borrowed < borrowingLimit) return *larger;
  }
  if (variants.count >= specialisedVariants) {
    key = generalized(std::move(key));
    if (const Variant* found = variants.find(key)) return *found;
  }

  std::unique_lock lock(state_->files->mutexOf(kernel));
  if (const Variant* found = variants.find(key)) return *found;
  std::unique_ptr<Compiled> compiled;
  try {
    compiled = state_->loadVariant(kernel, key);
  } catch (const Error& error) {
    fail(CL_OUT_OF_RESOURCES, "no code can be generated for kernel '{}': {}",
         program_->kernelAt(kernel).name, error.what());
  }
  if (!compiled) {
    variants.needsGroups = true;
    lock.unlock();
    return variant(kernel, request);
  }
  compiled->older = std::move(variants.newest);
  variants.newest = std::move(compiled);
  variants.published = variants.newest.get();
  ++variants.count;
  variants.borrowed = 0;
  return variants.newest->variant;
}

}  // namespace weft
