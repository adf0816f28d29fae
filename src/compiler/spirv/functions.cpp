#include "compiler/spirv/functions.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/MDBuilder.h>

#include "compiler/builtins/library_index.h"
#include "compiler/builtins/link_builtins.h"
#include "compiler/ir/annotations.h"
#include "compiler/spirv/constants.h"
#include "compiler/spirv/float_rules.h"
#include "compiler/spirv/operations.h"
#include "compiler/spirv/types.h"
#include "compiler/spirv/variables.h"

namespace weft::spirv {

using enum spv::Op;
using llvm::BasicBlock;
using llvm::Value;

namespace {

constexpr spv::Op remarks[] = {
    // Translation has noted what it needs of these.
    OpName, OpString, OpDecorate, OpDecorateId, OpDecorationGroup, OpGroupDecorate, OpEntryPoint,
    OpExecutionMode, OpExecutionModeId,
    // Words for people and tools.
    OpNop, OpSource, OpSourceContinued, OpSourceExtension, OpModuleProcessed, OpMemberName, OpLine,
    OpNoLine, OpMemberDecorate, OpGroupMemberDecorate, OpDecorateString, OpMemberDecorateString,
    // Hints that the compiler does without.
    OpSelectionMerge, OpLifetimeStart, OpLifetimeStop, OpAssumeTrueKHR, OpAliasDomainDeclINTEL,
    OpAliasScopeDeclINTEL, OpAliasScopeListDeclINTEL};

void describeParameter(llvm::Argument& parameter, const Operation& operation) {
  if (!parameter.getType()->isPointerTy()) return;
  Translation& translation = operation.translation;
  llvm::AttrBuilder attributes(parameter.getContext());
  for (const Words words :
       translation.decorations(operation.result, spv::Decoration::FuncParamAttr)) {
    const auto kind = static_cast<spv::FunctionParameterAttribute>(words.front());
    if (kind == spv::FunctionParameterAttribute::ByVal)
      attributes.addByValAttr(translation.pointee(operation.type));
    if (kind == spv::FunctionParameterAttribute::NoAlias)
      attributes.addAttribute(llvm::Attribute::NoAlias);
  }
  if (operation.decoration(spv::Decoration::Restrict))
    attributes.addAttribute(llvm::Attribute::NoAlias);
  if (attributes.contains(llvm::Attribute::NoAlias)) attributes.addAttribute(restrictAttribute);
  if (attributes.contains(llvm::Attribute::ByVal))
    attributes.addAlignmentAttr(translation.alignment(operation.result));
  parameter.addAttrs(attributes);
}

class Body {
 public:
  Body(Translation& translation, llvm::Function& function, SourceLines& lines)
      : translation_(translation),
        builder_(translation.builder()),
        function_(function),
        lines_(lines) {}

  // A block waits for a branch to it. Its dominators then come first, whatever the module's order.
  void lower(Instructions instructions, llvm::FastMathFlags mathFlags) {
    lines_.enter(function_);
    findBlocks(instructions);
    block(blocks_.front().first);
    size_t done = 0;
    while (done < reached_.size()) lowerBlock(blocks_[reached_[done++]], mathFlags);
    for (const auto& [label, block] : blocks_)
      if (!reached_.contains(label)) block.code->eraseFromParent();
    for (const Instruction* phi : phis_) connect(*phi);
    markLoops();
    builder_.clearFastMathFlags();
    builder_.ClearInsertionPoint();
  }

 private:
  struct Block {
    Instructions instructions;  // Those after its label.
    BasicBlock* code = nullptr;
  };

  void findBlocks(Instructions rest) {
    auto label = std::ranges::find(rest, OpLabel, &Instruction::op);
    while (label != rest.end()) {
      const auto next = std::ranges::find(label + 1, rest.end(), OpLabel, &Instruction::op);
      blocks_[label->result] = {{label + 1, next},
                                BasicBlock::Create(function_.getContext(), "", &function_)};
      label = next;
    }
  }

  BasicBlock* block(Id label) {
    if (!blocks_.contains(label)) reject("%{} is not a label of this function", label);
    reached_.insert(label);
    return blocks_[label].code;
  }

  void lowerBlock(Block block, llvm::FastMathFlags mathFlags) {
    builder_.SetInsertPoint(block.code);
    lines_.forget();
    for (const Instruction& instruction : block.instructions) {
      translation_.setCurrent(&instruction);
      const Operation operation(instruction, translation_);
      builder_.setFastMathFlags(mathFlags | mathFlagsOf(operation));
      if (Value* result = lower(operation); result && instruction.result)
        translation_.define(instruction.result, result);
      if (!block.code->empty() && block.code->back().isTerminator()) return;
    }
    reject("a block ends here without a branch or a return");
  }

  Value* lower(const Operation& operation) {
    switch (operation.op) {
      case OpLine: lines_.follow(operation); return nullptr;
      case OpNoLine: lines_.forget(); return nullptr;

      case OpLoopMerge: loopControls_[builder_.GetInsertBlock()] = operation.at(2); return nullptr;
      case OpLoopControlINTEL:
        loopControls_[builder_.GetInsertBlock()] = operation.at(0);
        return nullptr;
      case OpPhi:
        if (operation.resultType()->isVoidTy()) reject("its type is void");
        phis_.push_back(translation_.current());
        return builder_.CreatePHI(operation.resultType(), operation.operands.size() / 2);
      case OpUndef:
      case OpConstantFunctionPointerINTEL: return lowerConstant(operation);
      case OpFunctionCall: return call(operation);
      case OpFunctionPointerCallINTEL: return callThroughPointer(operation);
      case OpBranch: return builder_.CreateBr(block(operation.at(0)));
      case OpBranchConditional: return branch(operation);
      case OpSwitch: return choose(operation);
      case OpReturn: return builder_.CreateRetVoid();
      case OpReturnValue: return builder_.CreateRet(operation.value(0));
      case OpUnreachable: return builder_.CreateUnreachable();
      default: return isRemark(translation_, operation) ? nullptr : lowerOperation(operation);
    }
  }

  Value* call(const Operation& operation) {
    llvm::Function& callee = translation_.function(operation.at(0));
    llvm::SmallVector<Value*> arguments;
    for (const llvm::Argument& parameter : callee.args())
      arguments.push_back(operation.value(1 + parameter.getArgNo(), parameter.getType()));
    if (operation.operands.size() != 1 + callee.arg_size() ||
        operation.resultType() != callee.getReturnType())
      reject("it does not match the type of its function");
    llvm::CallInst* result = builder_.CreateCall(&callee, arguments);
    result->setCallingConv(callee.getCallingConv());
    result->setAttributes(callee.getAttributes().removeFnAttributes(callee.getContext()));
    return result;
  }

  // The link turns it into direct calls.
  Value* callThroughPointer(const Operation& operation) {
    const llvm::SmallVector<Value*> arguments = operation.valuesFrom(1);
    const auto types =
        llvm::map_to_vector(arguments, [](Value* value) { return value->getType(); });
    return builder_.CreateCall(
        llvm::FunctionType::get(operation.resultType(), types, false),
        builder_.CreateAddrSpaceCast(operation.pointer(0), function_.getType()), arguments);
  }

  Value* branch(const Operation& operation) {
    llvm::MDNode* weights = operation.operands.size() == 5
                                ? llvm::MDBuilder(function_.getContext())
                                      .createBranchWeights(operation.at(3), operation.at(4))
                                : nullptr;
    return builder_.CreateCondBr(operation.value(0, builder_.getInt1Ty()), block(operation.at(1)),
                                 block(operation.at(2)), weights);
  }

  Value* choose(const Operation& operation) {
    if (!operation.value(0)->getType()->isIntegerTy()) reject("its selector is not an integer");
    llvm::SwitchInst* choice = builder_.CreateSwitch(operation.value(0), block(operation.at(1)));
    const unsigned bits = operation.value(0)->getType()->getScalarSizeInBits();
    const size_t words = llvm::divideCeil(bits, 32);
    for (size_t i = 2; i < operation.operands.size(); i += words + 1)
      choice->addCase(builder_.getInt(literalOf(operation, i, bits)),
                      block(operation.at(i + words)));
    return choice;
  }

  // LLVM wants a value for each edge, and SPIR-V gives one for each block.
  void connect(const Instruction& instruction) {
    translation_.setCurrent(&instruction);
    auto& phi = translation_.valueAs<llvm::PHINode>(instruction.result, "a phi");
    const Operation operation(instruction, translation_);
    llvm::DenseMap<const BasicBlock*, Value*> incoming;
    for (size_t i = 0; i < operation.operands.size(); i += 2) {
      if (!reached_.contains(operation.at(i + 1))) continue;
      BasicBlock* from = block(operation.at(i + 1));
      builder_.SetInsertPoint(from->getTerminator());
      incoming[from] = operation.value(i, phi.getType());
    }
    for (BasicBlock* from : llvm::predecessors(phi.getParent())) {
      if (!incoming.contains(from)) reject("it has no value for one of the blocks that lead to it");
      phi.addIncoming(incoming[from], from);
    }
  }

  void markLoops() {
    if (loopControls_.empty()) return;
    const llvm::LoopInfo loops{llvm::DominatorTree(function_)};
    llvm::LLVMContext& context = function_.getContext();
    for (const auto& [block, control] : loopControls_) {
      const bool unrolls = control & fmt::underlying(spv::LoopControlMask::Unroll);
      const llvm::Loop* loop = loops.getLoopFor(block);
      if (!loop || !(unrolls || control & fmt::underlying(spv::LoopControlMask::DontUnroll)))
        continue;
      const char* property = unrolls ? "llvm.loop.unroll.enable" : "llvm.loop.unroll.disable";
      loop->setLoopID(llvm::makePostTransformationMetadata(
          context, nullptr, {},
          llvm::MDNode::get(context, llvm::MDString::get(context, property))));
    }
  }

  Translation& translation_;
  Builder& builder_;
  llvm::Function& function_;
  SourceLines& lines_;
  llvm::MapVector<uint64_t, Block> blocks_;
  llvm::SetVector<uint64_t> reached_;
  std::vector<const Instruction*> phis_;
  llvm::MapVector<const BasicBlock*, uint32_t> loopControls_;
};

// A producer may leave a built-in of OpenCL C as a call, under its mangled name. The library lacks
// the work-item functions, so their types are checked here.
bool namesBuiltin(const llvm::Function& import) {
  const llvm::StringRef name = import.getName();
  if ((!name.starts_with("_Z") && !name.starts_with("__to_")) || !canProvideBuiltin(name))
    return false;
  if (findInLibrary(name)) return true;
  return import.getReturnType()->isIntegerTy() &&
         (name.ends_with("v")
              ? import.arg_empty()
              : import.arg_size() == 1 && import.getArg(0)->getType()->isIntegerTy(32));
}

bool hasBody(Instructions instructions) {
  return std::ranges::count(instructions, OpLabel, &Instruction::op) > 0;
}

}  // namespace

void declareFunction(Translation& translation, Instructions instructions) {
  translation.setCurrent(&instructions.front());
  const Operation operation(instructions.front(), translation);
  llvm::Function* function = &translation.function(operation.result);
  llvm::FunctionType* type = function->getFunctionType();
  if (std::cmp_not_equal(std::ranges::count(instructions, OpFunctionParameter, &Instruction::op),
                         type->getNumParams()))
    reject("it does not match its type");
  function->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  function->setConvergent();
  function->setDoesNotThrow();
  applyLinkage(*function, operation);
  if (!hasBody(instructions) && namesBuiltin(*function)) {
    translation.checkTypeOfBuiltin(function->getName(), *type);
    function->addFnAttr(builtinAttribute);
  }

  llvm::Argument* next = function->arg_begin();
  for (const Instruction& instruction : instructions) {
    if (instruction.op != OpFunctionParameter) continue;
    translation.setCurrent(&instruction);
    if (translation.type(instruction.type) != next->getType()) reject("it has the wrong type");
    describeParameter(*next, {instruction, translation});
    translation.define(instruction.result, next++);
  }
}

void defineFunction(Translation& translation, Instructions instructions, SourceLines& lines,
                    llvm::FastMathFlags mathFlags) {
  if (!hasBody(instructions)) return;
  translation.setCurrent(&instructions.front());
  llvm::Function& function = translation.function(instructions.front().result);
  Body(translation, function, lines).lower(instructions, mathFlags);
}

bool isRemark(const Translation& translation, const Instruction& instruction) {
  if (instruction.op != OpExtInst) return llvm::is_contained(remarks, instruction.op);
  return translation.definition(instruction.at(0)).text(0) != "OpenCL.std";
}

}  // namespace weft::spirv
