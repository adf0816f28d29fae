// What the work-items of a group or a sub-group do together.
#include "compiler/spirv/builtin_call.h"
#include "compiler/spirv/operations.h"
#include "compiler/spirv/types.h"

namespace weft::spirv {

using enum spv::Op;
using llvm::Value;

namespace {

// Its operands follow a scope, whose group starts the name.
struct Function {
  spv::Op op;
  const char* name;
  const char* letters;
};

constexpr Function functions[] = {{OpGroupAll, "all", "i"},
                                  {OpGroupAny, "any", "i"},
                                  {OpGroupNonUniformElect, "elect", ""},
                                  {OpGroupNonUniformAll, "non_uniform_all", "i"},
                                  {OpGroupNonUniformAny, "non_uniform_any", "i"},
                                  {OpGroupNonUniformAllEqual, "non_uniform_all_equal", "u"},
                                  {OpGroupNonUniformBroadcast, "non_uniform_broadcast", "uw"},
                                  {OpGroupNonUniformBroadcastFirst, "broadcast_first", "u"},
                                  {OpGroupNonUniformBallot, "ballot", "i"},
                                  {OpGroupNonUniformInverseBallot, "inverse_ballot", "u"},
                                  {OpGroupNonUniformBallotBitExtract, "ballot_bit_extract", "uw"},
                                  {OpGroupNonUniformBallotFindLSB, "ballot_find_lsb", "u"},
                                  {OpGroupNonUniformBallotFindMSB, "ballot_find_msb", "u"},
                                  {OpGroupNonUniformShuffle, "shuffle", "uw"},
                                  {OpGroupNonUniformShuffleXor, "shuffle_xor", "uw"},
                                  {OpGroupNonUniformShuffleUp, "shuffle_up", "uw"},
                                  {OpGroupNonUniformShuffleDown, "shuffle_down", "uw"}};

// These have no scope.
constexpr Function intelShuffles[] = {
    {OpSubgroupShuffleINTEL, "intel_sub_group_shuffle", "uw"},
    {OpSubgroupShuffleXorINTEL, "intel_sub_group_shuffle_xor", "uw"},
    {OpSubgroupShuffleUpINTEL, "intel_sub_group_shuffle_up", "uuw"},
    {OpSubgroupShuffleDownINTEL, "intel_sub_group_shuffle_down", "uuw"}};

// A reduction or a scan.
struct Fold {
  spv::Op uniform;
  spv::Op nonUniform;
  const char* name;
  const char* letter;
};

constexpr Fold folds[] = {{OpGroupIAdd, OpGroupNonUniformIAdd, "add", "u"},
                          {OpGroupFAdd, OpGroupNonUniformFAdd, "add", "s"},
                          {OpGroupIMulKHR, OpGroupNonUniformIMul, "mul", "u"},
                          {OpGroupFMulKHR, OpGroupNonUniformFMul, "mul", "s"},
                          {OpGroupSMin, OpGroupNonUniformSMin, "min", "s"},
                          {OpGroupUMin, OpGroupNonUniformUMin, "min", "u"},
                          {OpGroupFMin, OpGroupNonUniformFMin, "min", "s"},
                          {OpGroupSMax, OpGroupNonUniformSMax, "max", "s"},
                          {OpGroupUMax, OpGroupNonUniformUMax, "max", "u"},
                          {OpGroupFMax, OpGroupNonUniformFMax, "max", "s"},
                          {OpGroupBitwiseAndKHR, OpGroupNonUniformBitwiseAnd, "and", "u"},
                          {OpGroupBitwiseOrKHR, OpGroupNonUniformBitwiseOr, "or", "u"},
                          {OpGroupBitwiseXorKHR, OpGroupNonUniformBitwiseXor, "xor", "u"},
                          {OpGroupLogicalAndKHR, OpGroupNonUniformLogicalAnd, "logical_and", "i"},
                          {OpGroupLogicalOrKHR, OpGroupNonUniformLogicalOr, "logical_or", "i"},
                          {OpGroupLogicalXorKHR, OpGroupNonUniformLogicalXor, "logical_xor", "i"}};

// The name for the group operation in the second operand, from one for each kind.
const char* chosenBy(const Operation& operation, std::initializer_list<const char*> names) {
  if (operation.at(1) >= names.size()) reject("the device does not have this group operation");
  return names.begin()[operation.at(1)];
}

// A sub-group's non-uniform functions serve its uniform ones too.
Value* fold(const Operation& operation, const Fold& kind) {
  const std::string group = groupNameAt(operation, 0);
  const char* form = group == "work_group"
                         ? chosenBy(operation, {"reduce", "scan_inclusive", "scan_exclusive"})
                         : chosenBy(operation, {"non_uniform_reduce", "non_uniform_scan_inclusive",
                                                "non_uniform_scan_exclusive", "clustered_reduce"});
  BuiltinCall call(operation, fmt::format("{}_{}_{}", group, form, kind.name));
  call.addOperands(2, kind.letter);
  if (operation.at<spv::GroupOperation>(1) == spv::GroupOperation::ClusteredReduce)
    call.addOperands(3, "w");
  return call.finish();
}

Value* broadcast(const Operation& operation) {
  const std::string group = groupNameAt(operation, 0);
  BuiltinCall call(operation, group + "_broadcast");
  // OpenCL C has none for a work-group's narrow integers.
  const bool isNarrow =
      operation.resultType()->isIntegerTy() && operation.resultType()->getIntegerBitWidth() < 32;
  call.addOperands(1, isNarrow ? "w" : "u");
  const char letter = group == "work_group" ? 'z' : 'w';
  if (Value* id = operation.value(2); id->getType()->isVectorTy()) {
    for (uint64_t i = 0; i < memberCount(id->getType()); ++i)
      call.add(operation.builder.CreateExtractElement(id, i), letter);
  } else {
    call.add(id, letter);
  }
  if (!isNarrow) return call.finish();
  return operation.builder.CreateTrunc(call.returning(operation.builder.getInt32Ty()),
                                       operation.resultType());
}

Value* rotate(const Operation& operation) {
  const bool isClustered = operation.operands.size() > 3;
  return BuiltinCall(operation, isClustered ? "sub_group_clustered_rotate" : "sub_group_rotate")
      .addOperands(1, isClustered ? "uiw" : "ui")
      .finish();
}

// Named for its data, as in intel_sub_group_block_read_us4.
Value* blockAccess(const Operation& operation, bool isWrite, std::string_view letters) {
  llvm::Type* type = isWrite ? operation.valuesFrom(1).back()->getType() : operation.resultType();
  if (!type->isIntOrIntVectorTy() || type->isIntOrIntVectorTy(1) || hasOddWidth(type))
    reject("it needs integers of 8, 16, 32 or 64 bits");
  constexpr const char* suffixes[] = {"_uc", "_us", "_ui", "_ul"};
  const std::string name = fmt::format("intel_sub_group_block_{}{}{}", isWrite ? "write" : "read",
                                       suffixes[llvm::Log2_32(type->getScalarSizeInBits() / 8)],
                                       type->isVectorTy() ? std::to_string(memberCount(type)) : "");
  return BuiltinCall(operation, name).addOperands(0, letters).finish();
}

Value* blockInMemory(const Operation& operation, bool isWrite) {
  operation.pointer(0);
  return blockAccess(operation, isWrite, isWrite ? "uu" : "c");
}

Value* blockInImage(const Operation& operation, bool isWrite) {
  const ImageType image(operation.value(0)->getType());
  if (image.dim != spv::Dim::Dim2D || image.isArray) reject("its image is not a 2D image");
  operation.value(1, llvm::FixedVectorType::get(operation.builder.getInt32Ty(), 2));
  return blockAccess(operation, isWrite, isWrite ? "usu" : "us");
}

Value* readClock(const Operation& operation) {
  Value* ticks =
      BuiltinCall(operation, "clock_read_device").returning(operation.builder.getInt64Ty());
  return operation.builder.CreateBitCast(ticks, operation.resultType());
}

}  // namespace

std::string groupNameAt(const Operation& operation, size_t index) {
  switch (static_cast<spv::Scope>(operation.integer(index))) {
    case spv::Scope::Workgroup: return "work_group";
    case spv::Scope::Subgroup: return "sub_group";
    default: reject("its scope is neither Workgroup nor Subgroup");
  }
}

Value* lowerGroupOperation(const Operation& operation) {
  const auto call = [&](const std::string& name, size_t first, std::string_view letters) {
    return BuiltinCall(operation, name).addOperands(first, letters).finish();
  };
  if (const Function* row = findRow(functions, &Function::op, operation.op))
    return call(groupNameAt(operation, 0) + "_" + row->name, 1, row->letters);
  if (const Function* row = findRow(intelShuffles, &Function::op, operation.op))
    return call(row->name, 0, row->letters);
  for (const auto field : {&Fold::uniform, &Fold::nonUniform})
    if (const Fold* row = findRow(folds, field, operation.op)) return fold(operation, *row);

  switch (operation.op) {
    case OpGroupBroadcast: return broadcast(operation);
    case OpGroupNonUniformRotateKHR: return rotate(operation);
    case OpGroupNonUniformBallotBitCount:
      return call(
          fmt::format("sub_group_ballot_{}",
                      chosenBy(operation, {"bit_count", "inclusive_scan", "exclusive_scan"})),
          2, "u");
    case OpGroupAsyncCopy: return call("async_work_group_strided_copy", 1, "uczzu");
    case OpGroupWaitEvents: return call("wait_group_events", 1, "iu");
    case OpSubgroupBlockReadINTEL: return blockInMemory(operation, false);
    case OpSubgroupBlockWriteINTEL: return blockInMemory(operation, true);
    case OpSubgroupImageBlockReadINTEL: return blockInImage(operation, false);
    case OpSubgroupImageBlockWriteINTEL: return blockInImage(operation, true);
    case OpReadClockKHR: return readClock(operation);
    default: return nullptr;
  }
}

}  // namespace weft::spirv
