// Finds, beside each pointer, the buffer or variable that it was made from and its offset in that.
// A pointer that has strayed into a neighbour thus still belongs to its own.
// Needs: every call inlined, and item parameters.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/instrument/check_calls.h"
#include "compiler/kernel_info.h"

namespace weft {

// All are 64-bit integers, but for the name. The offset counts from a base, which lies `start`
// bytes into the object. A variable is well aligned, so its base is given as zero.
struct Origin {
  enum Field {
    name,
    memory,
    base,
    start,
    offset,
    bytes,
    writableBytes,
    writtenBytes,
    isWriteOnly,
    fieldCount
  };

  llvm::Value*& operator[](size_t field) { return fields[field]; }
  llvm::Value* operator[](size_t field) const { return fields[field]; }

  std::array<llvm::Value*, fieldCount> fields;
};

class Provenance {
 public:
  Provenance(llvm::Function& kernel, const KernelInfo& info, CheckCalls& calls);

  // May add instructions, each beside the one whose result it describes.
  Origin of(llvm::Value* pointer);
  // Whether it can only lead into what is the driver's own, such as an image's pixels.
  bool isDriversOwn(const llvm::Value* pointer) const;

 private:
  Origin find(llvm::Value* pointer);
  Origin ofArgument(llvm::Argument& parameter);
  Origin ofVariable(llvm::StringRef name, unsigned space, uint64_t bytes, bool isWritable);
  Origin ofStep(llvm::GEPOperator& step);
  Origin ofPhi(llvm::PHINode& phi);
  Origin byAddress(llvm::Instruction& pointer);
  Origin inGlobalMemory(llvm::IRBuilder<>& builder, llvm::Value* address);
  Origin unknown();
  llvm::StringRef nameOf(const llvm::AllocaInst& variable) const;

  llvm::Function& kernel_;
  const KernelInfo& info_;
  CheckCalls& calls_;
  llvm::DenseMap<llvm::Value*, Origin> origins_;
  // The variables and local arguments to which memory, or an integer, may hold a pointer.
  llvm::SmallVector<llvm::Value*> escaped_;
};

}  // namespace weft
