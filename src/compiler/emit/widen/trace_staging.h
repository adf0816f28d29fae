// Follows each work-item of a group through a region at compile time, to learn what it puts where
// in local memory. Whatever comes from local ids alone is then a constant, however it is computed.
// A bounds check or a clamp is taken to go as it does in the interior of an image, and adds a
// condition to the group's test.
// Needs: a region with derived ids, and its variables in scratch.
#pragma once

#include <llvm/ADT/MapVector.h>

#include <deque>
#include <map>
#include <variant>

#include "compiler/emit/widen/index_sum.h"

namespace weft {

// How an element comes about, from its loads to its store. Each step follows its operands.
struct Recipe {
  // An earlier step's number, or a shared value. An access has none for its address.
  using Operand = std::variant<unsigned, llvm::Value*>;
  struct Step {
    const llvm::Instruction* operation;
    llvm::SmallVector<Operand, 2> operands;
    // For an access: which of the element's addresses it takes, and its bytes from there.
    unsigned address = 0;
    int64_t offset = 0;

    bool operator==(const Step& other) const;
  };

  llvm::SmallVector<Step, 2> steps;

  bool operator==(const Recipe&) const = default;
};

struct StagedElement {
  const Recipe* recipe;
  llvm::SmallVector<IndexSum, 2> addresses;  // The store's is last.
  std::optional<IndexSum> prefetched;        // What the kernel asked for beside the first address.
};

struct Staging {
  std::deque<Recipe> recipes;
  // Those of each object, by their offsets. No two overlap.
  llvm::MapVector<const llvm::Value*, std::map<int64_t, StagedElement>> elements;
  llvm::MapVector<llvm::Value*, llvm::Value*> state;  // The address and value of each output.
  GroupTest test;
};

// Whether it loads from a buffer, or stores to local memory.
bool isStagingAccess(const llvm::Instruction& instruction);

// The builder is in a function with the region's parameters, and gets the shared values. Gives
// nothing if the region does more than fill scratch from buffers, or if `goesOn` says no. That is
// asked after each work-item, with the number that have been traced.
std::optional<Staging> traceStaging(llvm::Function& region, unsigned workItems,
                                    llvm::IRBuilder<>& builder,
                                    llvm::function_ref<bool(const Staging&, unsigned)> goesOn);

}  // namespace weft
