#include "compiler/frontend/describe_program.h"

#include <fmt/format.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "compiler/frontend/constant_addresses.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/annotations.h"
#include "compiler/ir/blocks.h"
#include "compiler/ir/builtin_table.h"
#include "compiler/ir/number_names.h"
#include "compiler/ir/opaque_types.h"
#include "compiler/ir/reachability.h"
#include "compiler/ir/variable_size.h"
#include "support/image_abi.h"
#include "support/limits.h"
#include "support/settings.h"

namespace weft {

using namespace llvm;

namespace {

constexpr std::pair<StringRef, cl_mem_object_type> imageTypes[] = {
    {"image1d_t", CL_MEM_OBJECT_IMAGE1D},
    {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY},
    {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER},
    {"image2d_t", CL_MEM_OBJECT_IMAGE2D},
    {"image2d_depth_t", CL_MEM_OBJECT_IMAGE2D},
    {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image3d_t", CL_MEM_OBJECT_IMAGE3D}};

uint64_t integerAt(const MDNode& node, unsigned index) {
  return mdconst::extract<ConstantInt>(node.getOperand(index))->getZExtValue();
}

StringRef textAbout(const Argument& argument, StringRef kind) {
  const MDNode* texts = argument.getParent()->getMetadata(kind);
  return texts ? cast<MDString>(texts->getOperand(argument.getArgNo()))->getString() : "";
}

void readQualifiers(const Argument& argument, ArgumentInfo& info) {
  info.accessQualifier = StringSwitch<cl_uint>(textAbout(argument, "kernel_arg_access_qual"))
                             .Case("read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY)
                             .Case("write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY)
                             .Case("read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE)
                             .Default(CL_KERNEL_ARG_ACCESS_NONE);
  const StringRef qualifiers = textAbout(argument, "kernel_arg_type_qual");
  if (qualifiers.contains("const")) info.typeQualifier |= CL_KERNEL_ARG_TYPE_CONST;
  if (qualifiers.contains("restrict")) info.typeQualifier |= CL_KERNEL_ARG_TYPE_RESTRICT;
  if (qualifiers.contains("volatile")) info.typeQualifier |= CL_KERNEL_ARG_TYPE_VOLATILE;
  if (qualifiers.contains("pipe")) info.typeQualifier |= CL_KERNEL_ARG_TYPE_PIPE;
}

std::pair<ArgumentKind, cl_kernel_arg_address_qualifier> classify(const Argument& argument) {
  Type* type = argument.getType();
  if (isOpaqueType(type, imageTypeName)) return {ArgumentKind::image, CL_KERNEL_ARG_ADDRESS_GLOBAL};
  if (isOpaqueType(type, pipeTypeName)) return {ArgumentKind::pipe, CL_KERNEL_ARG_ADDRESS_GLOBAL};
  if (isOpaqueType(type, samplerTypeName))
    return {ArgumentKind::sampler, CL_KERNEL_ARG_ADDRESS_PRIVATE};
  if (isOpaqueType(type, queueTypeName))
    return {ArgumentKind::deviceQueue, CL_KERNEL_ARG_ADDRESS_PRIVATE};
  switch (type->isPointerTy() ? type->getPointerAddressSpace() : privateSpace) {
    case globalSpace: return {ArgumentKind::globalPointer, CL_KERNEL_ARG_ADDRESS_GLOBAL};
    case constantSpace: return {ArgumentKind::constantPointer, CL_KERNEL_ARG_ADDRESS_CONSTANT};
    case localSpace: return {ArgumentKind::localPointer, CL_KERNEL_ARG_ADDRESS_LOCAL};
    default: return {ArgumentKind::value, CL_KERNEL_ARG_ADDRESS_PRIVATE};
  }
}

// Places the argument's slot at or after `firstFree`.
ArgumentInfo describeArgument(const Argument& argument, size_t firstFree) {
  ArgumentInfo info{};
  info.name = textAbout(argument, "kernel_arg_name");
  info.typeName = textAbout(argument, "kernel_arg_type");
  readQualifiers(argument, info);
  std::tie(info.kind, info.addressQualifier) = classify(argument);

  info.size = sizeof(size_t);
  Align alignment = Align::Of<size_t>();
  if (info.kind == ArgumentKind::value) {
    const DataLayout& layout = argument.getParent()->getDataLayout();
    Type* type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
    info.size = layout.getTypeAllocSize(type);
    alignment = std::max(layout.getABITypeAlign(type), argument.getParamAlign().valueOrOne());
  } else if (info.kind == ArgumentKind::image) {
    info.size = sizeof(ImageDescriptor);
    alignment = Align::Of<ImageDescriptor>();
    for (const auto& [name, type] : imageTypes)
      if (name == textAbout(argument, "kernel_arg_base_type")) info.imageType = type;
  }
  info.offset = alignTo(firstFree, std::min(alignment, Align(limits::alignment)));
  return info;
}

std::optional<Size3> sizeAttribute(const Function& kernel, StringRef name) {
  const MDNode* node = kernel.getMetadata(name);
  if (!node) return std::nullopt;
  return Size3{integerAt(*node, 0), integerAt(*node, 1), integerAt(*node, 2)};
}

std::optional<unsigned> numberAttribute(const Function& kernel, StringRef name) {
  const MDNode* node = kernel.getMetadata(name);
  return node ? std::optional(integerAt(*node, 0)) : std::nullopt;
}

std::string hintedType(const MDNode& hint) {
  return nameOfNumbers(*cast<ValueAsMetadata>(hint.getOperand(0))->getType(), integerAt(hint, 1));
}

std::string attributesOf(const Function& kernel) {
  std::vector<std::string> attributes;
  for (const char* name : {"reqd_work_group_size", "work_group_size_hint"})
    if (const auto size = sizeAttribute(kernel, name))
      attributes.push_back(fmt::format("{}({})", name, fmt::join(*size, ",")));
  if (const MDNode* hint = kernel.getMetadata("vec_type_hint"))
    attributes.push_back(fmt::format("vec_type_hint({})", hintedType(*hint)));
  if (const auto size = numberAttribute(kernel, subGroupSizeAttribute))
    attributes.push_back(fmt::format("{}({})", subGroupSizeAttribute.str(), *size));
  return fmt::format("{}", fmt::join(attributes, " "));
}

void noteBuiltin(const Builtin& builtin, KernelInfo& info) {
  info.enqueues |= builtin.has(Builtin::enqueues);
  info.hasBarrier |= builtin.has(Builtin::holdsBarrier);
  info.sharesInGroups |= info.hasBarrier || builtin.has(Builtin::seesSubGroups);
  info.seesGroups |= builtin.has(Builtin::seesGroups);
  info.synchronizes |= builtin.has(Builtin::synchronizes);
  info.usesPrintf |= builtin.has(Builtin::prints);
}

bool synchronizes(const Instruction& instruction) {
  return instruction.isAtomic() || instruction.isVolatile();
}

bool hasLoop(const Function& function) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> backEdges;
  FindFunctionBackedges(function, backEdges);
  return !backEdges.empty();
}

// Inlining gives each call its own arrays and structures. Scalars and vectors become values, of
// which few are alive at once, so those of a function count once.
class PrivateMemory {
 public:
  size_t bytesFor(Function& kernel, const Globals& reached) {
    size_t bytes = frameOf(kernel).aggregateBytes;
    for (GlobalValue* global : reached)
      if (auto* function = dyn_cast<Function>(global))
        bytes = SaturatingAdd(bytes, frameOf(*function).valueBytes);
    return bytes;
  }

 private:
  struct Frame {
    size_t aggregateBytes = 0;  // With those of every call.
    size_t valueBytes = 0;
  };

  Frame frameOf(Function& function) {
    if (const auto known = frames_.find(&function); known != frames_.end()) return known->second;
    Frame frame;
    const auto add = [&](Type* type) {
      size_t& total = type->isAggregateType() ? frame.aggregateBytes : frame.valueBytes;
      total = SaturatingAdd<size_t>(total, function.getDataLayout().getTypeAllocSize(type));
    };
    for (const Argument& argument : function.args())
      if (argument.hasByValAttr()) add(argument.getParamByValType());
    for (Instruction& instruction : instructions(function)) {
      if (auto* alloca = dyn_cast<AllocaInst>(&instruction)) add(alloca->getAllocatedType());
      if (auto* call = dyn_cast<CallBase>(&instruction))
        frame.aggregateBytes =
            SaturatingAdd(frame.aggregateBytes, frameOf(*call->getCalledFunction()).aggregateBytes);
    }
    return frames_[&function] = frame;
  }

  DenseMap<Function*, Frame> frames_;
};

// On Intel's devices a sub-group does not span the rows of a narrow work-group, and kernels that
// were written for them count on that without saying so.
unsigned defaultSubGroupSize(const KernelInfo& kernel, const Globals& reached) {
  const auto isIntels = [](const GlobalValue* global) {
    return builtinOf(*global).has(Builtin::fromIntel);
  };
  const unsigned usual = settings().subGroupSize;
  if (!kernel.requiredLocalSize || none_of(reached, isIntels)) return usual;
  const size_t row = kernel.requiredLocalSize->front();
  const bool isNarrow = row < usual && is_contained(limits::subGroupSizes, row);
  return isNarrow ? row : usual;
}

KernelInfo describeKernel(Function& kernel, const Globals& reached) {
  KernelInfo info;
  info.name = sourceName(kernel);
  info.attributes = attributesOf(kernel);
  info.hasArgumentInfo = kernel.hasFnAttribute(argumentInfoAttribute);
  info.isForDebugger = kernel.hasFnAttribute(debugAttribute);
  info.requiredLocalSize = sizeAttribute(kernel, "reqd_work_group_size");
  info.requiredSubGroupSize = numberAttribute(kernel, subGroupSizeAttribute);
  info.requiredSubGroupCount = numberAttribute(kernel, subGroupCountAttribute);
  info.subGroupSize = info.requiredSubGroupSize.value_or(defaultSubGroupSize(info, reached));
  info.subGroupsFollowRows = settings().subGroupsFollowRows && !info.requiredSubGroupSize &&
                             !info.requiredSubGroupCount && !isBlockKernel(kernel);
  info.allowsNonUniformGroups =
      mdconst::extract<ConstantInt>(kernel.getParent()->getModuleFlag(nonUniformFlag))->isOne();

  for (const Argument& argument : kernel.args()) {
    const ArgumentInfo& slot =
        info.arguments.emplace_back(describeArgument(argument, info.argumentBytes));
    info.argumentBytes = slot.offset + slot.size;
    info.sharesInGroups |= slot.kind == ArgumentKind::localPointer;
  }
  for (GlobalValue* global : reached) {
    if (global->isDeclaration()) {
      noteBuiltin(builtinOf(*global), info);
    } else if (auto* function = dyn_cast<Function>(global)) {
      info.hasLoop |= hasLoop(*function);
      info.synchronizes |= any_of(instructions(*function), synchronizes);
    }
    if (auto* variable = dyn_cast<GlobalVariable>(global);
        variable && variable->getAddressSpace() == localSpace) {
      info.localBytes = SaturatingAdd(info.localBytes, bytesOf(*variable));
      info.seesGroups = true;
    }
  }
  info.seesGroups |= info.sharesInGroups;
  return info;
}

}  // namespace

void describeProgram(Module& module, PortableProgram& program) {
  Reachability reachability;
  PrivateMemory privateMemory;
  for (Function* kernel : kernelsOf(module)) {
    Globals roots;
    roots.insert(kernel);
    const Globals reached = reachability.from(std::move(roots));
    KernelInfo info = describeKernel(*kernel, reached);
    info.privateBytes = privateMemory.bytesFor(*kernel, reached);
    if (kernel->getName() == initializerName)
      program.initializer = std::move(info);
    else
      (isBlockKernel(*kernel) ? program.blocks : program.kernels).push_back(std::move(info));
  }
  // Constant memory is a part of global memory, where such constants live as the variables do.
  const bool sharesConstants = mayExposeConstantAddresses(module);
  for (const GlobalVariable& variable : module.globals())
    if (variable.getAddressSpace() == globalSpace ||
        (sharesConstants && variable.getAddressSpace() == constantSpace))
      program.variableBytes = SaturatingAdd(program.variableBytes, bytesOf(variable));
}

}  // namespace weft
