// The instructions on pipes, as the calls that Clang makes for them.
#include <llvm/ADT/SmallVectorExtras.h>

#include "compiler/ir/opaque_types.h"
#include "compiler/spirv/builtin_call.h"
#include "compiler/spirv/operations.h"

namespace weft::spirv {

using enum spv::Op;
using llvm::Value;

namespace {

enum Access : unsigned { reading, writing, either };

// A letter for each operand between the pipe and the packet's size: a generic pointer, a
// reservation, or a number.
struct PipeFunction {
  spv::Op op;
  const char* name;
  Access access;
  std::string_view operands;
  bool hasScope = false;
};

constexpr PipeFunction functions[] = {
    {OpReadPipe, "read_pipe_2", reading, "p"},
    {OpWritePipe, "write_pipe_2", writing, "p"},
    {OpReservedReadPipe, "read_pipe_4", reading, "rnp"},
    {OpReservedWritePipe, "write_pipe_4", writing, "rnp"},
    {OpReserveReadPipePackets, "reserve_read_pipe", reading, "n"},
    {OpReserveWritePipePackets, "reserve_write_pipe", writing, "n"},
    {OpCommitReadPipe, "commit_read_pipe", reading, "r"},
    {OpCommitWritePipe, "commit_write_pipe", writing, "r"},
    {OpGetNumPipePackets, "get_pipe_num_packets", either, ""},
    {OpGetMaxPipePackets, "get_pipe_max_packets", either, ""},
    {OpGroupReserveReadPipePackets, "reserve_read_pipe", reading, "n", true},
    {OpGroupReserveWritePipePackets, "reserve_write_pipe", writing, "n", true},
    {OpGroupCommitReadPipe, "commit_read_pipe", reading, "r", true},
    {OpGroupCommitWritePipe, "commit_write_pipe", writing, "r", true}};

llvm::Type* resultTypeOf(const Operation& operation, llvm::StringRef name) {
  if (name.starts_with("commit")) return operation.builder.getVoidTy();
  return name.starts_with("reserve") ? operation.opaqueType(reserveIdTypeName)
                                     : operation.builder.getInt32Ty();
}

Value* call(const Operation& operation, const PipeFunction& function) {
  std::string name = function.hasScope ? "__" + groupNameAt(operation, 0) + "_" : "__";
  name += function.name;
  size_t next = function.hasScope;
  Value* pipe = operation.value(next++);
  if (!isOpaqueType(pipe->getType(), pipeTypeName)) reject("an operand is not a pipe");
  const unsigned access = llvm::cast<llvm::TargetExtType>(pipe->getType())->getIntParameter(0);
  if (function.access == either)
    name += access == reading ? "_ro" : "_wo";
  else if (access != function.access)
    reject("the pipe is {}", access == reading ? "read-only" : "write-only");

  llvm::SmallVector<Value*> arguments = {pipe};
  for (const char kind : std::string(function.operands) + "nn") {
    if (kind == 'p') arguments.push_back(operation.genericPointer(next++));
    if (kind == 'n') arguments.push_back(operation.word(next++));
    if (kind == 'r')
      arguments.push_back(operation.value(next++, operation.opaqueType(reserveIdTypeName)));
  }
  const auto types = llvm::map_to_vector(arguments, [](Value* value) { return value->getType(); });
  return operation.translation.callBuiltin(
      name, llvm::FunctionType::get(resultTypeOf(operation, function.name), types, false),
      arguments);
}

}  // namespace

Value* lowerPipeOperation(const Operation& operation) {
  if (const PipeFunction* row = findRow(functions, &PipeFunction::op, operation.op))
    return call(operation, *row);
  if (operation.op != OpIsValidReserveId) return nullptr;
  return BuiltinCall(operation, "is_valid_reserve_id")
      .addOperands(0, "u")
      .returning(operation.builder.getInt1Ty());
}

}  // namespace weft::spirv
