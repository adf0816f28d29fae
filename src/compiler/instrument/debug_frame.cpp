#include "compiler/instrument/debug_frame.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/ir/reachability.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

// Lists each variable with the expression that leads from a slot to it.
constexpr StringLiteral layoutName = "weft.frames";
constexpr uint64_t wordBytes = 8;
constexpr unsigned dimensions = 3;

class FrameBuilder {
 public:
  explicit FrameBuilder(Function& function)
      : function_(function),
        module_(*function.getParent()),
        builder_(&function.getEntryBlock(),
                 function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()) {
    builder_.SetCurrentDebugLocation({});
    frame_ = builder_.CreateAlloca(builder_.getInt64Ty());
  }

  Value* run() {
    addGlobalId();
    for (GlobalValue* global : globalsNamedBy(function_))
      if (auto* variable = dyn_cast<GlobalVariable>(global)) addGlobal(*variable);
    SmallVector<DbgVariableRecord*> declarations;
    for (Instruction& instruction : instructions(function_))
      for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange()))
        declarations.push_back(&record);
    for (DbgVariableRecord* declaration : declarations) {
      if (declaration->isDbgDeclare()) addDeclared(*declaration);
      declaration->eraseFromParent();
    }
    frame_->setAllocatedType(ArrayType::get(builder_.getInt64Ty(), end_ / wordBytes));
    return frame_;
  }

 private:
  uint64_t reserve(Type* type) {
    const uint64_t bytes = module_.getDataLayout().getTypeAllocSize(type);
    return std::exchange(end_, end_ + alignTo(bytes, wordBytes));
  }

  void store(IRBuilder<>& builder, Value* value, uint64_t offset) {
    builder.CreateAlignedStore(
        value, builder.CreateInBoundsPtrAdd(frame_, builder.getInt64(offset)), Align(wordBytes));
  }

  void note(DILocalVariable* variable, uint64_t offset, unsigned indirections) {
    SmallVector<uint64_t> steps = {dwarf::DW_OP_deref, dwarf::DW_OP_plus_uconst, offset};
    steps.append(indirections, dwarf::DW_OP_deref);
    LLVMContext& context = module_.getContext();
    module_.getOrInsertNamedMetadata(layoutName)
        ->addOperand(MDTuple::get(context, {variable, DIExpression::get(context, steps)}));
  }

  void addGlobalId() {
    const FunctionCallee query = module_.getOrInsertFunction(
        "_Z13get_global_idj", builder_.getInt64Ty(), builder_.getInt32Ty());
    for (unsigned dimension = 0; dimension < dimensions; ++dimension) {
      Value* id = builder_.CreateCall(query, builder_.getInt32(dimension));
      store(builder_, id, reserve(id->getType()));
    }
  }

  void addAddress(DILocalVariable* variable, Value* address, unsigned indirections) {
    const uint64_t offset = reserve(address->getType());
    store(builder_, address, offset);
    note(variable, offset, indirections);
  }

  void addCopy(DILocalVariable* variable, AllocaInst& original, unsigned indirections) {
    const uint64_t offset = reserve(original.getAllocatedType());
    for (User* user : original.users())
      if (auto* assignment = dyn_cast<StoreInst>(user)) {
        IRBuilder<> builder(assignment);
        store(builder, assignment->getValueOperand(), offset);
      }
    note(variable, offset, indirections);
  }

  // Local memory has no fixed address, and a program's variables lie in another object.
  void addGlobal(GlobalVariable& global) {
    SmallVector<DIGlobalVariableExpression*> descriptions;
    global.getDebugInfo(descriptions);
    if (descriptions.empty() || descriptions[0]->getVariable()->getName().empty()) return;
    const DIGlobalVariable& variable = *descriptions[0]->getVariable();
    addAddress(DIBuilder(module_).createAutoVariable(function_.getSubprogram(), variable.getName(),
                                                     variable.getFile(), variable.getLine(),
                                                     variable.getType()),
               &global, 1);
  }

  void addDeclared(DbgVariableRecord& declaration) {
    Value* address = declaration.getAddress();
    auto* original = dyn_cast_or_null<AllocaInst>(address);
    if (!original && !isa_and_nonnull<Argument>(address)) return;
    // Images, samplers and events have nothing to show.
    if (original && original->getAllocatedType()->isTargetExtTy()) return;
    // The rest of the expression names an address space, of which the host has but one.
    const unsigned indirections =
        count_if(declaration.getExpression()->expr_ops(),
                 [](const auto& step) { return step.getOp() == dwarf::DW_OP_deref; });
    if (original && isAllocaPromotable(original) &&
        original->getAllocatedType()->isSingleValueType())
      addCopy(declaration.getVariable(), *original, indirections);
    else
      addAddress(declaration.getVariable(), address, indirections + 1);
  }

  Function& function_;
  Module& module_;
  IRBuilder<> builder_;
  AllocaInst* frame_;
  uint64_t end_ = 0;
};

}  // namespace

Value* addDebugFrame(Function& function) { return FrameBuilder(function).run(); }

void declareVariables(DIBuilder& description, AllocaInst& slot, const DILocation& place) {
  for (const MDNode* entry : slot.getModule()->getOrInsertNamedMetadata(layoutName)->operands()) {
    auto* variable = cast<DILocalVariable>(entry->getOperand(0));
    if (variable->getScope()->getSubprogram() != place.getScope()->getSubprogram()) continue;
    description.insertDeclare(&slot, variable, cast<DIExpression>(entry->getOperand(1)),
                              DILocation::get(slot.getContext(), variable->getLine(), 0,
                                              variable->getScope(), place.getInlinedAt()),
                              placeOf(*slot.getNextNode()));
  }
}

void declareGlobalId(DIBuilder& description, AllocaInst& slot, const DILocation& place) {
  DIType* type = description.createArrayType(
      dimensions * 64, 0, description.createBasicType("size_t", 64, dwarf::DW_ATE_unsigned),
      description.getOrCreateArray(description.getOrCreateSubrange(0, dimensions)));
  DILocalVariable* variable = description.createAutoVariable(
      place.getScope(), "__global_id", place.getFile(), place.getLine(), type);
  description.insertDeclare(&slot, variable, description.createExpression(dwarf::DW_OP_deref),
                            &place, placeOf(*slot.getNextNode()));
}

}  // namespace weft
