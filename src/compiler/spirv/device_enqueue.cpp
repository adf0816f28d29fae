// The instructions that enqueue kernels, ask about them, and work with their events.
#include "compiler/ir/address_space.h"
#include "compiler/ir/blocks.h"
#include "compiler/ir/opaque_types.h"
#include "compiler/spirv/builtin_call.h"
#include "compiler/spirv/operations.h"
#include "compiler/spirv/types.h"

namespace weft::spirv {

using enum spv::Op;
using llvm::Type;
using llvm::Value;

namespace {

// As BlockRange.
void checkRangeType(const Operation& operation, Type* type) {
  Type* sizes = llvm::ArrayType::get(operation.builder.getInt64Ty(), 3);
  const std::array<Type*, 4> members = {operation.builder.getInt32Ty(), sizes, sizes, sizes};
  if (!type->isStructTy() || !llvm::equal(type->subtypes(), members) ||
      llvm::cast<llvm::StructType>(type)->isPacked())
    reject("a range is a struct of a 32-bit integer and three arrays of three 64-bit integers");
}

Value* buildRange(const Operation& operation) {
  Builder& builder = operation.builder;
  checkRangeType(operation, operation.resultType());
  Type* type = operation.value(0)->getType();
  const uint64_t count = type->isArrayTy() ? type->getArrayNumElements() : 1;
  if (count < 1 || count > 3 || !(type->isArrayTy() ? memberType(type, 0) : type)->isIntegerTy(64))
    reject("its sizes are not one, two or three 64-bit integers");
  Value* range = builder.CreateInsertValue(llvm::Constant::getNullValue(operation.resultType()),
                                           builder.getInt32(count), 0);
  // Its operands are the global size, the local size and the offset.
  for (const auto [index, member] : llvm::enumerate(std::array{2U, 3U, 1U})) {
    Value* sizes = operation.value(index, type);
    for (unsigned d = 0; d < count; ++d)
      range = builder.CreateInsertValue(
          range, type->isArrayTy() ? builder.CreateExtractValue(sizes, d) : sizes, {member, d});
  }
  return range;
}

// The LLVM translator passes the address of a range or a local size, where the specification has
// the value.
Value* valueAt(const Operation& operation, size_t index) {
  Value* value = operation.value(index);
  if (!value->getType()->isPointerTy()) return value;
  Type* pointee = operation.pointee(index);
  if (pointee->isArrayTy()) pointee = pointee->getArrayElementType();
  if (!pointee->isSized()) reject("an operand points to what has no size");
  return operation.builder.CreateLoad(pointee, value);
}

Value* rangeAt(const Operation& operation, size_t index) {
  Value* range = valueAt(operation, index);
  checkRangeType(operation, range->getType());
  Value* variable = addVariable(operation.builder, range->getType());
  operation.builder.CreateStore(range, variable);
  return variable;
}

// From four operands: the function, and its literal's address, size and alignment.
llvm::Function& kernelAt(const Operation& operation, size_t index) {
  llvm::Function& body = operation.translation.function(operation.at(index));
  const auto isRight = [&](const llvm::Argument& parameter) {
    return parameter.getType() ==
           operation.builder.getPtrTy(parameter.getArgNo() == 0 ? genericSpace : localSpace);
  };
  if (body.arg_empty() || !llvm::all_of(body.args(), isRight))
    reject("the function does not take a Generic pointer and then Workgroup pointers");
  return blockKernel(body, operation.integer(index + 2) & UINT32_MAX,
                     checkedAlignment(operation.integer(index + 3)));
}

Value* enqueueKernel(const Operation& operation) {
  constexpr size_t firstLocalSize = 10;
  Builder& builder = operation.builder;
  llvm::Function& kernel = kernelAt(operation, 6);
  const size_t localCount = operation.from(firstLocalSize).size();
  if (localCount != kernel.arg_size() - 1)
    reject("it gives {} local sizes to a function that takes {}", localCount,
           kernel.arg_size() - 1);
  Value* sizes =
      addVariable(operation.builder, llvm::ArrayType::get(builder.getInt64Ty(), localCount));
  for (size_t i = 0; i < localCount; ++i) {
    Value* size = valueAt(operation, firstLocalSize + i);
    if (!size->getType()->isIntegerTy()) reject("a local size is not an integer");
    builder.CreateStore(builder.CreateZExt(size, builder.getInt64Ty()),
                        builder.CreateConstGEP1_64(builder.getInt64Ty(), sizes, i));
  }
  return callEnqueueKernel(builder, kernel,
                           {.queue = operation.value(0, operation.opaqueType(queueTypeName)),
                            .range = rangeAt(operation, 2),
                            .literal = operation.genericPointer(7),
                            .waitCount = operation.word(3),
                            .waitList = operation.genericPointer(4),
                            .event = operation.genericPointer(5),
                            .localCount = builder.getInt32(localCount),
                            .localSizes = sizes});
}

Value* enqueueMarker(const Operation& operation) {
  Type* event = operation.opaqueType(deviceEventTypeName);
  return BuiltinCall(operation, "enqueue_marker")
      .addOperands(0, "uw")
      .add(operation.genericPointer(2), 'c', event)
      .add(operation.genericPointer(3), 'u', event)
      .returning(operation.builder.getInt32Ty());
}

}  // namespace

Value* lowerEnqueueOperation(const Operation& operation) {
  Builder& builder = operation.builder;
  const auto call = [&](const char* name, std::string_view letters, Type* result) {
    return BuiltinCall(operation, name).addOperands(0, letters).returning(result);
  };
  const auto ask = [&](BlockQuestion question, size_t first, Value* range = nullptr,
                       Value* count = nullptr) {
    return callAskAboutBlock(builder, kernelAt(operation, first), question, range, count);
  };
  using enum BlockQuestion;
  switch (operation.op) {
    case OpBuildNDRange: return buildRange(operation);
    case OpEnqueueKernel: return enqueueKernel(operation);
    case OpEnqueueMarker: return enqueueMarker(operation);
    case OpGetDefaultQueue:
      return call("get_default_queue", "", operation.opaqueType(queueTypeName));

    case OpGetKernelWorkGroupSize: return ask(mostWorkItems, 0);
    case OpGetKernelPreferredWorkGroupSizeMultiple: return ask(subGroupSize, 0);
    case OpGetKernelMaxNumSubgroups: return ask(mostSubGroups, 0);
    case OpGetKernelNDrangeMaxSubGroupSize: return ask(subGroupSize, 1);
    case OpGetKernelNDrangeSubGroupCount: return ask(subGroupsForRange, 1, rangeAt(operation, 0));
    case OpGetKernelLocalSizeForSubgroupCount:
      return ask(workItemsForSubGroups, 1, nullptr, operation.word(0));

    case OpCreateUserEvent:
      return call("create_user_event", "", operation.opaqueType(deviceEventTypeName));
    case OpIsValidEvent: return call("is_valid_event", "u", builder.getInt1Ty());
    case OpRetainEvent: return call("retain_event", "u", builder.getVoidTy());
    case OpReleaseEvent: return call("release_event", "u", builder.getVoidTy());
    case OpSetUserEventStatus: return call("set_user_event_status", "ui", builder.getVoidTy());
    case OpCaptureEventProfilingInfo:
      return BuiltinCall(operation, "capture_event_profiling_info")
          .addOperands(0, "ui")
          .add(operation.value(2, builder.getPtrTy(globalSpace)), 'u', builder.getVoidTy())
          .returning(builder.getVoidTy());
    default: return nullptr;
  }
}

}  // namespace weft::spirv
