// Splits a kernel at its barriers into regions that each run for the whole work-group. A region
// goes from the start or a barrier to whichever barriers it reaches, so any control flow will do.
// A plan that yields stops its coroutines at the barriers, where regions would share much code.
// Needs: normalised control flow, no alloca, and every barrier in the kernel itself.
// Leaves: a function for each region, in place of the kernel.
#pragma once

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Function.h>

#include <vector>

#include "compiler/analysis/parameter_shapes.h"
#include "compiler/ir/scratch_layout.h"

namespace weft {

// The group's state starts with two i32s: the next region, and the work-items that this one needs.
enum : unsigned { nextRegionState, boundState };

struct Region {
  llvm::Argument* output(unsigned state) const {
    return function->getArg(inputs.size() + (llvm::find(outputs, state) - outputs.begin()));
  }

  // Takes the values of `inputs`, the addresses of `outputs`, and then the kernel's parameters.
  llvm::Function* function;
  std::vector<unsigned> inputs;  // Indices of the group's state.
  std::vector<unsigned> outputs;
  // The regions that may follow, with 0 for the end of the kernel. It stores its choice,
  // but leaves the state alone at the end, since other work-items may still go on.
  std::vector<unsigned> successors;
  // If not null, runs once for the group before the region. Takes scratch and the group's size.
  llvm::Function* prologue = nullptr;
};

struct Regions {
  llvm::SmallVector<llvm::Function*> functions() const {
    return llvm::map_to_vector(regions, [](const Region& region) { return region.function; });
  }

  std::vector<Region> regions;     // The first one starts the kernel.
  std::vector<llvm::Type*> state;  // What is kept once for the group.
};

Regions splitAtBarriers(llvm::Function& kernel, const Plan& plan, const VariantKey& key,
                        ScratchLayout& scratch);

}  // namespace weft
