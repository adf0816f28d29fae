#include "compiler/spirv/entry_points.h"

#include "compiler/ir/address_space.h"
#include "compiler/ir/annotations.h"
#include "compiler/ir/blocks.h"
#include "compiler/ir/opaque_types.h"
#include "compiler/ir/reachability.h"
#include "compiler/spirv/types.h"
#include "support/limits.h"
#include "support/sizes.h"

namespace weft::spirv {

using enum spv::Op;

namespace {

// The module's name for a struct, or else OpenCL C's.
std::string typeName(const Translation& translation, Id id, bool isPointee = false) {
  const Instruction& type = translation.definition(id);
  if (type.op == OpTypePointer)
    return isPointee ? "void*" : typeName(translation, type.at(1), true) + "*";
  llvm::StringRef own = translation.name(id);
  if (type.op != OpTypeStruct) return sourceNameOf(translation.type(id), true);
  own.consume_front("struct.");
  return "struct " + own.str();
}

const char* accessOf(const llvm::Type* type) {
  constexpr const char* names[] = {"read_only", "write_only", "read_write"};
  if (isOpaqueType(type, pipeTypeName))
    return names[llvm::cast<llvm::TargetExtType>(type)->getIntParameter(0)];
  return isImage(type) ? names[fmt::underlying(ImageType(type).access)] : "none";
}

std::string qualifiersOf(const Operation& parameter, const llvm::Argument& argument) {
  std::string words = argument.hasNoAliasAttr() ? "restrict" : "";
  if (isOpaqueType(argument.getType(), pipeTypeName)) words += " pipe";
  if (parameter.decoration(spv::Decoration::Volatile)) words += " volatile";
  for (const Words kind :
       parameter.translation.decorations(parameter.result, spv::Decoration::FuncParamAttr))
    if (kind.front() == fmt::underlying(spv::FunctionParameterAttribute::NoWrite))
      words += " const";
  return words;
}

void checkParameter(llvm::Argument& argument, const Operation& parameter) {
  llvm::Type* type = argument.getType();
  if (type->isPointerTy() && type->getPointerAddressSpace() == privateSpace)
    argument.addAttr(llvm::Attribute::getWithByValType(
        type->getContext(), parameter.translation.pointee(parameter.type)));
  if (type->isIntOrIntVectorTy(1) || hasOddWidth(type) ||
      (argument.hasByValAttr() && !argument.getParamByValType()->isSized()) ||
      (type->isPointerTy() && type->getPointerAddressSpace() == genericSpace) ||
      (type->isTargetExtTy() && sourceNameOf(type, false).empty()))
    reject("a kernel cannot take the type of parameter {}", argument.getArgNo());
}

void describeArguments(Translation& translation, llvm::Function& kernel, Id function) {
  std::map<std::string, llvm::SmallVector<llvm::Metadata*>> texts;
  const auto add = [&](const char* kind, const std::string_view text) {
    texts[kind].push_back(llvm::MDString::get(kernel.getContext(), text));
  };
  const Instruction* next = &translation.definition(function);
  for (llvm::Argument& argument : kernel.args()) {
    while (next->op != OpFunctionParameter) ++next;
    const Operation parameter(*next++, translation);
    checkParameter(argument, parameter);
    std::string type = typeName(translation, parameter.type);
    if (argument.hasByValAttr()) type.pop_back();
    add("kernel_arg_name", translation.name(parameter.result));
    add("kernel_arg_type", type);
    add("kernel_arg_base_type", type);
    add("kernel_arg_access_qual", accessOf(argument.getType()));
    add("kernel_arg_type_qual", qualifiersOf(parameter, argument));
  }
  for (const auto& [kind, list] : texts)
    kernel.setMetadata(kind, llvm::MDNode::get(kernel.getContext(), list));
}

void applyMode(EntryPoint& entry, const Operation& mode) {
  const auto setNumbers = [&](llvm::StringRef kind) {
    llvm::SmallVector<llvm::Metadata*> numbers;
    for (const uint32_t word : mode.from(2)) {
      const uint64_t number = mode.op == OpExecutionModeId ? mode.translation.integer(word) : word;
      if (number == 0 || number > UINT32_MAX) reject("a size is {}", number);
      numbers.push_back(llvm::ConstantAsMetadata::get(mode.builder.getInt32(number)));
    }
    entry.kernel->setMetadata(kind, llvm::MDNode::get(mode.builder.getContext(), numbers));
  };
  switch (mode.at<spv::ExecutionMode>(1)) {
    case spv::ExecutionMode::LocalSize:
    case spv::ExecutionMode::LocalSizeId: return setNumbers("reqd_work_group_size");
    case spv::ExecutionMode::SubgroupSize: return setNumbers(subGroupSizeAttribute);
    case spv::ExecutionMode::ContractionOff: entry.allowsContraction = false; return;
    case spv::ExecutionMode::LocalSizeHint:
    case spv::ExecutionMode::LocalSizeHintId:
    case spv::ExecutionMode::VecTypeHint: return;
    case spv::ExecutionMode::SubgroupsPerWorkgroup:
    case spv::ExecutionMode::SubgroupsPerWorkgroupId: return setNumbers(subGroupCountAttribute);
    case spv::ExecutionMode::Initializer:
    case spv::ExecutionMode::Finalizer: reject("the device runs no Initializer or Finalizer");
    default: reject("the device does not have execution mode {}", mode.at(1));
  }
}

// Their product; nothing if the kernel has no such metadata.
std::optional<uint64_t> numbersOf(const llvm::Function& kernel, llvm::StringRef kind) {
  const llvm::MDNode* node = kernel.getMetadata(kind);
  if (!node) return std::nullopt;
  uint64_t product = 1;
  for (const llvm::MDOperand& number : node->operands())
    product = llvm::SaturatingMultiply(
        product, llvm::mdconst::extract<llvm::ConstantInt>(number)->getZExtValue());
  return product;
}

// The size of a work-group and the number of its sub-groups together decide their size.
void settleSubGroupSize(llvm::Function& kernel) {
  const std::optional<uint64_t> items = numbersOf(kernel, "reqd_work_group_size");
  const std::optional<uint64_t> count = numbersOf(kernel, subGroupCountAttribute);
  if (!items || !count) return;
  const std::optional<uint64_t> required = numbersOf(kernel, subGroupSizeAttribute);
  for (const size_t size : limits::subGroupSizes) {
    if (size != required.value_or(size) || divideRoundingUp(*items, size) != *count) continue;
    llvm::Constant* number =
        llvm::ConstantInt::get(llvm::Type::getInt32Ty(kernel.getContext()), size);
    return kernel.setMetadata(
        subGroupSizeAttribute,
        llvm::MDNode::get(kernel.getContext(), llvm::ConstantAsMetadata::get(number)));
  }
  reject("no size of sub-group divides the {} work-items of a group of {} into {} sub-groups",
         *items, kernel.getName().str(), *count);
}

// The LLVM translator also lists the blocks that a module enqueues.
bool isBlock(const Operation& entry) {
  const llvm::Function& function = entry.translation.function(entry.at(1));
  return !function.arg_empty() &&
         function.getArg(0)->getType() == entry.builder.getPtrTy(genericSpace) &&
         llvm::any_of(entry.translation.output(), isBlockKernel);
}

llvm::Function* addKernel(const Operation& entry) {
  Translation& translation = entry.translation;
  if (entry.at<spv::ExecutionModel>(0) != spv::ExecutionModel::Kernel)
    reject("its execution model is not Kernel");
  auto& function = translation.function(entry.at(1));
  const llvm::StringRef name = entry.text(2);
  if (name.empty() || name.starts_with("llvm.")) reject("a kernel cannot have this name");
  // A function that is exported under the same name gives way: other units can call the kernel.
  if (llvm::GlobalValue* holder = translation.output().getNamedValue(name)) {
    if (holder->isDeclaration()) reject("the name {} is also imported", name.str());
    holder->setLinkage(llvm::GlobalValue::InternalLinkage);
    holder->setName(name + ".body");
  }
  llvm::Function* kernel = llvm::Function::Create(
      function.getFunctionType(), llvm::Function::ExternalLinkage, name, translation.output());
  kernel->setAttributes(function.getAttributes());
  kernel->setCallingConv(llvm::CallingConv::SPIR_KERNEL);
  keepWholeName(*kernel);
  describeArguments(translation, *kernel, entry.at(1));

  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(kernel->getContext(), "", kernel));
  const llvm::SmallVector<llvm::Value*> arguments(llvm::make_pointer_range(kernel->args()));
  builder.CreateCall(&function, arguments)->setCallingConv(function.getCallingConv());
  builder.CreateRetVoid();
  return kernel;
}

}  // namespace

std::vector<EntryPoint> addKernels(Translation& translation) {
  std::vector<EntryPoint> entries;
  std::map<Id, std::vector<size_t>> entriesOf;
  for (const Instruction& instruction : translation.input().instructions()) {
    translation.setCurrent(&instruction);
    const Operation operation(instruction, translation);
    if (instruction.op == OpEntryPoint && !isBlock(operation)) {
      entriesOf[instruction.at(1)].push_back(entries.size());
      entries.push_back({addKernel(operation), true});
    }
    if (instruction.op == OpExecutionMode || instruction.op == OpExecutionModeId)
      for (const size_t index : entriesOf[instruction.at(0)]) applyMode(entries[index], operation);
  }
  translation.setCurrent(nullptr);
  for (const EntryPoint& entry : entries) settleSubGroupSize(*entry.kernel);
  return entries;
}

}  // namespace weft::spirv
