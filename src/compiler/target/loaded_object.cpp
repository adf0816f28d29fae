// Drives ORC's linker, JITLink, directly. An object never refers to another, so an
// ExecutionSession would add only locks, start-up time and state that outlives the objects.
#include "compiler/target/loaded_object.h"

#include <llvm/ExecutionEngine/JITLink/JITLink.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>

#include "compiler/target/host_symbols.h"
#include "compiler/versions/jit_link.h"
#include "support/error.h"

namespace weft {

using namespace llvm;
using namespace llvm::jitlink;

struct LoadedObject::Image {
  // It fills pages while they are writable, and only then makes them executable instead.
  InProcessMemoryManager memory{sys::Process::getPageSizeEstimate()};
  JITLinkMemoryManager::FinalizedAlloc pages;
  StringMap<void*> symbols;
  StringMap<std::span<const std::byte>> sections;
  bool isSelfContained = true;
  bool isKept = false;

  ~Image() {
    if (isKept) pages.release();
    try {
      if (pages) memory.deallocate(std::move(pages), consumeError);
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the pages stay mapped.
    }
  }
};

// Answers JITLink's questions at once, so the whole link runs within one call.
class LoadedObject::Linker : public JITLinkContext {
 public:
  Linker(Image& image, const std::map<std::string, void*>& imports, std::string& problem)
      : JITLinkContext(nullptr), image_(image), imports_(imports), problem_(problem) {}

  JITLinkMemoryManager& getMemoryManager() override { return image_.memory; }

  void lookup(const LookupMap& names,
              std::unique_ptr<JITLinkAsyncLookupContinuation> next) override {
    image_.isSelfContained &= names.empty();
    next->run(resolve(names));
  }

  llvm::Error notifyResolved(LinkGraph& graph) override {
    for (const Symbol* symbol : graph.defined_symbols())
      if (symbol->hasName() && symbol->getScope() != Scope::Local)
        image_.symbols[textOf(symbol->getName())] = symbol->getAddress().toPtr<void*>();
    for (const Section& section : graph.sections())
      if (const SectionRange range(section); section.getMemLifetime() != orc::MemLifetime::NoAlloc)
        image_.sections[section.getName()] = {range.getStart().toPtr<std::byte*>(),
                                              range.getSize()};
    return llvm::Error::success();
  }

  void notifyFinalized(JITLinkMemoryManager::FinalizedAlloc pages) override {
    image_.pages = std::move(pages);
  }

  void notifyFailed(llvm::Error error) override { problem_ = toString(std::move(error)); }

 private:
  Expected<AsyncLookupResult> resolve(const LookupMap& names) const {
    AsyncLookupResult result;
    for (const auto& key : make_first_range(names)) {
      const StringRef name = textOf(key);
      const auto imported = imports_.find(name.str());
      void* address = imported != imports_.end() ? imported->second : hostSymbol(name);
      if (!address) return createStringError("'" + name + "' is not defined");
      result[key] = {orc::ExecutorAddr::fromPtr(address), JITSymbolFlags::Exported};
    }
    return result;
  }

  Image& image_;
  const std::map<std::string, void*>& imports_;
  std::string& problem_;
};

LoadedObject::LoadedObject(std::string_view object, const std::map<std::string, void*>& imports)
    : image_(std::make_unique<Image>()) {
  // The ELF reader needs aligned bytes.
  const auto aligned = MemoryBuffer::getMemBufferCopy(object, "kernel");
  const GraphReader reader;
  std::string problem;
  if (auto graph = reader.read(*aligned))
    linkGraph(std::move(*graph), std::make_unique<Linker>(*image_, imports, problem));
  else
    problem = toString(graph.takeError());
  require(problem.empty(), CL_BUILD_PROGRAM_FAILURE, "the kernel's code cannot be loaded: {}",
          problem);
}

LoadedObject::LoadedObject(LoadedObject&&) noexcept = default;
LoadedObject& LoadedObject::operator=(LoadedObject&&) noexcept = default;
LoadedObject::~LoadedObject() = default;

void* LoadedObject::address(std::string_view name) const { return image_->symbols.lookup(name); }

std::span<const std::byte> LoadedObject::section(std::string_view name) const {
  return image_->sections.lookup(name);
}

bool LoadedObject::isSelfContained() const { return image_->isSelfContained; }

void LoadedObject::keepMapped() { image_->isKept = true; }

}  // namespace weft
