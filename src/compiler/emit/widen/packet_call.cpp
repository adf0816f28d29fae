#include "compiler/emit/widen/packet_call.h"

#include "compiler/emit/widen/packet.h"
#include "compiler/ir/rewriting.h"
#include "compiler/ir/wide_values.h"

namespace weft {

using namespace llvm;

namespace {

constexpr StringLiteral rowsAttribute = "weft-rows";
constexpr StringLiteral tableName = "packet.rows";

// No call leaves anything in it, so all of a function's share one.
AllocaInst* tableFor(IRBuilder<>& builder, Type* type) {
  for (Instruction& instruction : builder.GetInsertBlock()->getParent()->getEntryBlock())
    if (auto* known = dyn_cast<AllocaInst>(&instruction);
        known && known->getAllocatedType() == type && known->getName().starts_with(tableName))
      return known;
  AllocaInst* table = addVariable(builder, type, tableName);
  table->setAlignment(Align(64));
  return table;
}

}  // namespace

void offerPacketForm(Function& function, uint32_t rows) {
  function.addFnAttr(rowsAttribute, std::to_string(rows));
}

Value* callForPacket(Packet& packet, CallInst& call) {
  Function& callee = *call.getCalledFunction();
  const uint64_t isRow = callee.getFnAttributeAsParsedInteger(rowsAttribute);
  if (isRow == 0 || packet.lanes() == 1 || packet.lanes() > mostCallingLanes) return nullptr;
  SmallVector<Value*> rows;
  SmallVector<Value*> arguments;
  for (const auto [i, argument] : enumerate(call.args())) {
    if (!(isRow >> i & 1) && !packet.shapeOf(argument).isUniform()) return nullptr;
    (isRow >> i & 1 ? rows : arguments).push_back(argument);
  }

  IRBuilder<>& builder = packet.builder();
  Type* word = builder.getInt64Ty();
  const unsigned lanes = packet.lanes();
  AllocaInst* table = tableFor(builder, ArrayType::get(word, rows.size() * lanes));
  Value* place = nullptr;
  for (const auto [i, row] : enumerate(rows)) {
    place = builder.CreateConstInBoundsGEP1_64(word, table, i * lanes);
    builder.CreateAlignedStore(builder.CreateFreeze(packet.wide(row)), place, Align(8));
  }
  for (Value*& argument : arguments) argument = builder.CreateFreeze(packet.base(argument));
  Value* mask = builder.CreateZExt(laneBits(builder, packet.mask()), builder.getInt128Ty());
  arguments.append({table, builder.getInt64(lanes), builder.CreateTrunc(mask, word),
                    builder.CreateTrunc(builder.CreateLShr(mask, 64), word)});

  const auto types = to_vector(map_range(arguments, std::mem_fn(&Value::getType)));
  auto* form =
      cast<Function>(callee.getParent()
                         ->getOrInsertFunction((callee.getName() + ".packet").str(),
                                               FunctionType::get(builder.getVoidTy(), types, false))
                         .getCallee());
  form->setOnlyAccessesInaccessibleMemOrArgMem();
  form->setDoesNotThrow();
  Value* made = builder.CreateCall(form, arguments);
  return call.getType()->isVoidTy()
             ? made
             : builder.CreateAlignedLoad(FixedVectorType::get(word, lanes), place, Align(8));
}

}  // namespace weft
