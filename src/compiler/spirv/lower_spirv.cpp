#include "compiler/spirv/lower_spirv.h"

#include <llvm/IR/Verifier.h>

#include "compiler/ir/reachability.h"
#include "compiler/spirv/constants.h"
#include "compiler/spirv/entry_points.h"
#include "compiler/spirv/float_rules.h"
#include "compiler/spirv/functions.h"
#include "compiler/spirv/offered.h"
#include "compiler/spirv/types.h"
#include "compiler/spirv/variables.h"
#include "compiler/versions/llvm.h"

namespace weft::spirv {

using enum spv::Op;

namespace {

// False if the instruction asks nothing of the device.
bool checkNeed(const Operation& operation) {
  switch (operation.op) {
    case OpCapability:
      if (const auto needed = operation.at<spv::Capability>(0);
          !llvm::is_contained(capabilities(), needed))
        reject("the device does not have the capability {}",
               operation.translation.input().nameOf(needed));
      return true;
    case OpExtension:
      if (!llvm::is_contained(extensions(), operation.text(0)))
        reject("the device does not have the extension {}", operation.text(0));
      return true;
    case OpExtInstImport:
      if (const std::string_view set = operation.text(0);
          !llvm::is_contained(instructionSets(), set) && !set.starts_with("NonSemantic."))
        reject("the device does not have the instruction set {}", set);
      return true;
    case OpMemoryModel:
      if (operation.at<spv::AddressingModel>(0) != spv::AddressingModel::Physical64 ||
          operation.at<spv::MemoryModel>(1) != spv::MemoryModel::OpenCL)
        reject("the device has only the models Physical64 and OpenCL");
      return true;
    default: return false;
  }
}

void lowerDeclaration(const Operation& operation) {
  if (isRemark(operation.translation, operation) || checkNeed(operation) || lowerType(operation))
    return;
  llvm::Value* value =
      operation.op == OpVariable ? lowerGlobalVariable(operation) : lowerConstant(operation);
  if (!value) reject("the device does not have this instruction");
  if (value->getType() != operation.resultType() && operation.op != OpConstantSampler)
    reject("it does not suit its type");
  operation.translation.define(operation.result, value);
}

// Returns the functions, which are left for later.
std::vector<Instructions> lowerDeclarations(Translation& translation) {
  std::vector<Instructions> functions;
  const Instructions all = translation.input().instructions();
  for (auto next = all.begin(); next != all.end(); ++next) {
    translation.setCurrent(&*next);
    if (next->op == OpFunction) {
      const auto end = std::ranges::find(next, all.end(), OpFunctionEnd, &Instruction::op);
      if (end == all.end()) reject("it has no OpFunctionEnd");
      functions.emplace_back(std::exchange(next, end), end);
    } else {
      lowerDeclaration({*next, translation});
    }
  }
  return functions;
}

// Only in what no kernel reaches that forbids it.
void contractWhereAllowed(llvm::Module& module, const std::vector<EntryPoint>& entries) {
  Globals allowing;
  Globals forbidding;
  for (const EntryPoint& entry : entries)
    (entry.allowsContraction ? allowing : forbidding).insert(entry.kernel);
  // A pointer that one kernel has stored may lead any other to its function.
  if (!forbidding.empty())
    for (llvm::Function& function : module)
      if (function.hasAddressTaken()) forbidding.insert(&function);
  Reachability reachability;
  const Globals exact = reachability.from(forbidding);
  for (llvm::GlobalValue* global : reachability.from(allowing))
    if (auto* function = llvm::dyn_cast<llvm::Function>(global);
        function && !exact.contains(global))
      contractProducts(*function);
}

void translate(Translation& translation, llvm::FastMathFlags mathFlags) {
  const std::vector<Instructions> functions = lowerDeclarations(translation);
  if (!std::ranges::count(translation.input().instructions(), OpMemoryModel, &Instruction::op))
    reject("the module has no OpMemoryModel");
  for (const Instructions function : functions) declareFunction(translation, function);
  SourceLines lines(translation);
  for (const Instructions function : functions)
    defineFunction(translation, function, lines, mathFlags);
  lines.finish();
  fillBuiltInVariables(translation);
  const std::vector<EntryPoint> entries = addKernels(translation);

  translation.setCurrent(nullptr);
  std::string problem;
  llvm::raw_string_ostream stream(problem);
  if (llvm::verifyModule(translation.output(), &stream))
    reject("the module is not well formed: {}", problem.substr(0, 500));
  contractWhereAllowed(translation.output(), entries);
}

// Such as "blur.cl:12:3: error: OpLoad %31: ".
std::string placeOfError(Translation& translation) {
  std::string place;
  if (const llvm::DebugLoc line = translation.builder().getCurrentDebugLocation();
      line && line.getLine() != 0)
    place = fmt::format("{}:{}:{}: ", line->getFilename().str(), line.getLine(), line.getCol());
  place += "error: ";
  const Instruction* instruction = translation.current();
  if (!instruction) return place;
  const std::string result = instruction->result ? fmt::format(" %{}", instruction->result) : "";
  return place + instruction->name() + result + ": ";
}

}  // namespace

std::unique_ptr<llvm::Module> lowerSpirv(const Module& input, llvm::FastMathFlags mathFlags,
                                         llvm::LLVMContext& context, llvm::raw_ostream& log) {
  auto output = std::make_unique<llvm::Module>("program", context);
  output->setTargetTriple(asArgument(llvm::Triple("spir64-unknown-unknown")));
  output->setDataLayout(spirDataLayout());
  Translation translation(input, *output);
  try {
    translate(translation, mathFlags);
    return output;
  } catch (const Error& error) {
    log << placeOfError(translation) << error.what() << '\n';
    return nullptr;
  }
}

}  // namespace weft::spirv
