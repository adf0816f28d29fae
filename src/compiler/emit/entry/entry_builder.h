// The entry function while it is built: the kernel's parameters, counted loops, and calls of
// regions.
#pragma once

#include "compiler/emit/widen/region_code.h"
#include "compiler/ir/launch_fields.h"
#include "compiler/kernel_info.h"

namespace weft {

class EntryBuilder {
 public:
  // The ids of one dimension. Those of a box are never empty.
  struct Range {
    llvm::Value* begin;
    llvm::Value* end;
    unsigned step;
  };
  // An id, and its distance to the end, which cannot wrap.
  struct Position {
    llvm::Value* id;
    llvm::Value* left;
  };

  // `region` is any of the kernel's.
  EntryBuilder(llvm::Function& region, const KernelInfo& info, const Plan& plan,
               const VariantKey& key, uint64_t scratchBytes);

  llvm::IRBuilder<>& builder() { return builder_; }
  const LaunchFields& launch() const { return launch_; }
  const Plan& plan() const { return plan_; }
  const VariantKey& key() const { return key_; }
  llvm::BasicBlock* newBlock(const llvm::Twine& name);
  // An ItemParameter of the packet that is called next.
  llvm::Value*& item(unsigned which) { return parameters_[firstItemParameter_ + which]; }

  Range boxRange(unsigned dimension, llvm::Value* offset, unsigned step);
  // Runs at least once, and ends early where `isNeeded` gives false for the next id.
  void loop(const llvm::Twine& name, Range range, llvm::function_ref<void(Position)> body,
            llvm::function_ref<llvm::Value*(llvm::Value*)> isNeeded = nullptr);
  // One loop over several ranges, the first running fastest. Nested loops would cost compile time,
  // and registers for their counters.
  void loopOverAll(llvm::ArrayRef<Range> ranges,
                   llvm::function_ref<void(llvm::ArrayRef<Position>)> body);

  llvm::Value* atMost(llvm::Value* value, unsigned limit);
  llvm::Value* isAtLeast(llvm::Value* value, unsigned limit);
  // The mask of the fallback's lanes whose place, of `limit` places, is among the first `count`.
  llvm::Value* firstLanes(llvm::Value* count, unsigned limit,
                          llvm::function_ref<unsigned(unsigned)> place);

  // The function is inlined by finish.
  llvm::Value* call(llvm::Function& function, llvm::ArrayRef<llvm::Value*> arguments);
  llvm::Value* callRegion(llvm::Function& function, llvm::ArrayRef<llvm::Value*> state,
                          llvm::Value* mask = nullptr);
  // Tries the fast code if the packet is whole, and falls back where that does not finish it.
  void runPacket(const RegionCode& code, llvm::ArrayRef<llvm::Value*> state, llvm::Value* isWhole,
                 llvm::function_ref<void()> fallBack);
  void finish();

 private:
  llvm::Value* read(unsigned parameter, size_t offset, llvm::Type* type);
  llvm::Value* unpack(const ArgumentInfo& argument, llvm::Type* type, llvm::Value* localArguments);
  llvm::Value* next(Position position, Range range, llvm::Value*& goesOn);

  const Plan& plan_;
  const VariantKey& key_;
  llvm::Function& entry_;
  llvm::IRBuilder<> builder_;
  LaunchFields launch_;
  size_t firstItemParameter_;
  llvm::SmallVector<llvm::Value*> parameters_;
  llvm::SmallVector<llvm::CallInst*> calls_;
};

}  // namespace weft
