#include "compiler/spirv/source_lines.h"

namespace weft::spirv {

SourceLines::SourceLines(Translation& translation)
    : translation_(translation), builder_(translation.output()) {
  const auto all = translation.input().instructions();
  const auto first = std::ranges::find(all, spv::Op::OpLine, &Instruction::op);
  if (first == all.end()) return;
  unit_ =
      builder_.createCompileUnit(llvm::dwarf::DW_LANG_OpenCL, fileOf(*first), "Weft", true, "", 0);
  translation.output().addModuleFlag(llvm::Module::Warning, "Debug Info Version",
                                     llvm::DEBUG_METADATA_VERSION);
}

llvm::DIFile* SourceLines::fileOf(const Instruction& line) {
  return builder_.createFile(translation_.definition(line.at(0)).text(0), "");
}

void SourceLines::enter(llvm::Function& function) {
  if (!unit_) return;
  function_ =
      builder_.createFunction(unit_, function.getName(), "", unit_->getFile(), 0,
                              builder_.createSubroutineType(builder_.getOrCreateTypeArray({})), 0,
                              llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition);
  function.setSubprogram(function_);
  forget();
}

void SourceLines::follow(const Instruction& line) {
  llvm::DILocalScope* scope = function_;
  if (llvm::DIFile* file = fileOf(line); file != function_->getFile())
    scope = builder_.createLexicalBlockFile(function_, file);
  translation_.builder().SetCurrentDebugLocation(
      llvm::DILocation::get(scope->getContext(), line.at(1), line.at(2), scope));
}

// A call in a function that has lines needs some location, if only line 0.
void SourceLines::forget() {
  if (function_)
    translation_.builder().SetCurrentDebugLocation(
        llvm::DILocation::get(function_->getContext(), 0, 0, function_));
}

void SourceLines::finish() {
  translation_.builder().SetCurrentDebugLocation({});
  if (unit_) builder_.finalize();
}

}  // namespace weft::spirv
