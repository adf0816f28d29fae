#include "runtime/objects/kernel.h"

#include "support/error.h"

namespace weft {
namespace {

bool isSameArgument(const ArgumentInfo& a, const ArgumentInfo& b) {
  return a.kind == b.kind && a.size == b.size && a.offset == b.offset && a.typeName == b.typeName &&
         a.accessQualifier == b.accessQualifier;
}

Ref<KernelCode> findCode(const Program::Attachment& attachment, std::string_view name) {
  std::vector<KernelCode::Definition> definitions;
  bool isInAll = true;
  const auto lookIn = [&](const std::shared_ptr<Executable>& executable) {
    if (std::ranges::count(definitions, executable, &KernelCode::Definition::executable)) return;
    const std::vector<KernelInfo>& kernels = executable->program().kernels;
    const size_t index = std::ranges::find(kernels, name, &KernelInfo::name) - kernels.begin();
    isInAll &= index < kernels.size();
    if (index < kernels.size()) definitions.push_back({executable, index});
  };
  lookIn(attachment.executable());
  for (const Ref<Device>& device : attachment.program().context().devices())
    lookIn(attachment.executableFor(*device));
  require(!definitions.empty(), CL_INVALID_KERNEL_NAME,
          "kernel_name is \"{}\", and the program has no such kernel", name);
  const auto matchesFirst = [&](const KernelCode::Definition& definition) {
    return std::ranges::equal(definition.info().arguments, definitions.front().info().arguments,
                              isSameArgument);
  };
  require(isInAll && std::all_of(definitions.begin() + 1, definitions.end(), matchesFirst),
          CL_INVALID_KERNEL_DEFINITION, "kernel {} is not declared alike for all devices", name);
  return make<KernelCode>(std::move(definitions));
}

}  // namespace

Kernel::Kernel(const Program::Attachment& attachment, std::string_view name)
    : ContextObject(attachment.program().context()),
      attachment_(attachment),
      code_(findCode(attachment, name)),
      arguments_(code_->definitions.front().info()) {}

Kernel::Kernel(const Kernel& source)
    : ContextObject(source.context()),
      attachment_(source.attachment_),
      code_(source.code_),
      arguments_(source.arguments_),
      indirectUses_(source.indirectUses_) {}

void Kernel::copyStateOf(const Kernel& clone) {
  arguments_ = clone.arguments_;
  indirectUses_ = clone.indirectUses_;
}

void Kernel::describeUse(MemoryUse& use) const {
  for (const auto& [name, indirect] : indirectUses_) use.add(indirect);
  if (context().svm().hasHadUnified()) use.addPointersIn(arguments_.block());
  if (context().graphics())
    for (const Memory* memory : arguments_.objects()) use.addOriginalOf(memory);
}

const KernelCode::Definition& Kernel::definitionFor(const Device& device) const {
  if (code_->definitions.size() == 1) return code_->definitions.front();
  const std::shared_ptr<Executable>& executable = attachment_.executableFor(device);
  const auto found =
      std::ranges::find(code_->definitions, executable, &KernelCode::Definition::executable);
  require(found != code_->definitions.end(), CL_INVALID_PROGRAM_EXECUTABLE,
          "the program of kernel {} has not been built for the device", info().name);
  return *found;
}

}  // namespace weft
