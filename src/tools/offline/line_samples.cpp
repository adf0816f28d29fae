#include "tools/offline/line_samples.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>

#include "compiler/pipeline/stages.h"
#include "compiler/start_llvm.h"
#include "compiler/target/backend.h"
#include "compiler/target/object_text.h"
#include "compiler/variants/kernel_slicer.h"
#include "tools/offline/listing.h"

namespace weft {

using namespace llvm;

namespace {

// What the compiler has added or merged has no line, and counts for the line that uses it.
void lendLinesToOperands(Function& function) {
  for (BasicBlock* block : post_order(&function))
    for (Instruction& user : reverse(*block))
      for (Value* operand : user.operands())
        if (auto* source = dyn_cast<Instruction>(operand); source && !placeOf(*source))
          source->setDebugLoc(user.getDebugLoc());
}

// A built-in that was not inlined has no lines. If one line makes all its calls, it counts for
// that.
void takeLineOfCalls(Function& function) {
  if (function.isDeclaration() || any_of(instructions(function), placeOf)) return;
  const DILocation* only = nullptr;
  for (User* user : function.users()) {
    auto* call = dyn_cast<CallInst>(user);
    if (!call) return;
    takeLineOfCalls(*call->getFunction());
    const DILocation* place = placeOf(*call);
    if (!place || (only && only->getLine() != place->getLine())) return;
    only = place;
  }
  for (Instruction& instruction : instructions(function)) instruction.setDebugLoc(DebugLoc(only));
}

// The compiler moves code between functions, and does not keep scopes in order. So each source line
// gets a number, which instructions carry as a line of one and the same scope.
class NumberedLines {
 public:
  // Runs `strip`, and then gives the instructions their numbers.
  void survive(Module& module, function_ref<void()> strip) {
    std::map<std::pair<const DIFile*, unsigned>, unsigned> numbers;
    std::vector<std::pair<WeakVH, unsigned>> numbered;
    for (Function& function : module)
      for (Instruction& instruction : instructions(function))
        if (const DILocation* place = placeOf(instruction)) {
          const auto [entry, isNew] =
              numbers.try_emplace({place->getFile(), place->getLine()}, places_.size());
          if (isNew) places_.push_back(place);
          numbered.emplace_back(&instruction, entry->second);
        }
    strip();
    for (const auto& [value, number] : numbered)
      if (auto* instruction = cast_or_null<Instruction>(value))
        instruction->setDebugLoc(DILocation::get(module.getContext(), number, 0,
                                                 places_[1]->getScope()->getSubprogram()));
  }

  // Makes valid debug information of the numbers.
  static void describe(Module& module) {
    for (Function& function : module)
      if (!function.isDeclaration()) lendLinesToOperands(function);
    for (Function& function : module) takeLineOfCalls(function);
    DIBuilder builder(module);
    DIFile* file = builder.createFile("numbers", "");
    builder.createCompileUnit(dwarf::DW_LANG_OpenCL, file, "", true, "", 0, "",
                              DICompileUnit::LineTablesOnly);
    for (Function& function : module) {
      if (function.isDeclaration()) continue;
      DISubprogram* scope = builder.createFunction(
          file, "f", "", file, 0, builder.createSubroutineType(builder.getOrCreateTypeArray({})), 0,
          DINode::FlagZero, DISubprogram::SPFlagDefinition);
      function.setSubprogram(scope);
      for (Instruction& instruction : instructions(function)) {
        const DILocation* place = placeOf(instruction);
        instruction.setDebugLoc(
            DILocation::get(module.getContext(), place ? place->getLine() : noLine, 0, scope));
      }
    }
    builder.finalize();
  }

  const DILocation* placeNumbered(unsigned number) const {
    return number < places_.size() ? places_[number] : nullptr;
  }

 private:
  static constexpr unsigned noLine = 1 << 30;

  std::vector<const DILocation*> places_ = {nullptr};
};

// The line that starts at each offset. What the backend has added, such as a spill, counts for the
// code before it.
std::map<uint64_t, unsigned> lineTableOf(StringRef object) {
  std::map<uint64_t, unsigned> lines = {{0, 0}};
  const auto file = cantFail(object::ObjectFile::createObjectFile({object, "kernel"}));
  const std::unique_ptr<DWARFContext> dwarf = DWARFContext::create(*file);
  for (const auto& unit : dwarf->compile_units())
    if (const DWARFDebugLine::LineTable* table = dwarf->getLineTableForUnit(unit.get()))
      for (const DWARFDebugLine::Row& row : table->Rows)
        if (!row.EndSequence && row.Line != 0) lines[row.Address.Address] = row.Line;
  return lines;
}

}  // namespace

bool addSamples(const KernelChoice& choice, const Digest& digest, const Samples& samples,
                AnnotatedSource& source) {
  // Each of these steps is as in the driver.
  KernelSlicer slicer(choice.program);
  const PortableProgram program =
      slicer.isWorthwhile() ? slicer.slice(choice.kernel) : choice.program;
  bool isSame = false;
  withLlvm([&] {
    Backend backend(choice.level);
    LLVMContext context;
    context.setDiscardValueNames(true);
    const std::unique_ptr<Module> module = openProgram(program, context);
    Compilation job{*module,
                    backend.machine(),
                    choice.level,
                    program,
                    slicer.isWorthwhile() ? 0 : choice.kernel,
                    choice.key,
                    settings().packet};
    NumberedLines numbers;
    job.step.verifies = false;
    job.step.wrapper = [&](const Step& step, StepRunner::Work work) {
      step.name == std::string_view("strip-lines") ? numbers.survive(*module, work) : work();
    };
    const KernelSummary summary = analyse(job);
    if (summary.hasDebugPoints) return;
    propose(job, summary);
    emit(job, summary, *choice.plan);
    NumberedLines::describe(*module);
    const std::string object = backend.generateCode(*module, choice.plan->effort).object;
    isSame = digestOf(textSectionOf(object)) == digest;
    if (!isSame) return;

    const std::map<uint64_t, unsigned> lines = lineTableOf(object);
    Listing listing(source);
    for (const auto& [offset, count] : samples)
      listing.addSamples(numbers.placeNumbered(std::prev(lines.upper_bound(offset))->second),
                         count);
  });
  return isSame;
}

}  // namespace weft
