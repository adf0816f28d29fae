// Compiles one unit of OpenCL C to unoptimised spir64 IR.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/frontend/options.h"
#include "compiler/frontend/source_files.h"

namespace weft {

// What a unit is to the program that it ends up in.
enum class Role { whole, part, unknown };

struct UnitInput {
  SourceUnit& unit;
  const CompileOptions& options;
  Role role;
  Surroundings* surroundings = nullptr;  // As for sourceFiles.
};

// Returns null if it wrote an error to the log.
std::unique_ptr<llvm::Module> runClang(const UnitInput& input, llvm::LLVMContext& context,
                                       llvm::raw_ostream& log);

}  // namespace weft
