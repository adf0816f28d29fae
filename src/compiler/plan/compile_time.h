// Estimates how long a plan takes to compile, from counts of the code that it would make.
// Needs: what proposePlans needs.
#pragma once

#include <llvm/IR/Function.h>

#include <map>

#include "compiler/analysis/shape_analysis.h"
#include "compiler/variant_key.h"
#include "support/cpu_level.h"

namespace weft {

class CompileTime {
 public:
  // Counts the kernel's code once, with lanes along the dimension of `typical`.
  CompileTime(llvm::Function& kernel, const Plan& typical, const VariantKey& key, CpuLevel level);

  // For emitting the plan and making machine code of it, on a core of about 4 GHz.
  unsigned milliseconds(const Plan& plan) const;

 private:
  void count(llvm::Function& function, ShapeOptions options);
  // One copy of the kernel's code, if time grew no faster than the code.
  float ofForm(unsigned lanes, bool yields) const;

  const VariantKey& key_;
  CpuLevel level_;
  float instructions_ = 0;
  float branches_ = 0;
  float loops_ = 0;
  float barriers_ = 0;
  // Of the instructions that differ between lanes: how many give a value of each number of bytes.
  std::map<uint64_t, float> varying_;
  float divergentBranches_ = 0;
  float divisions_ = 0;
  float calls_ = 0;
  float atomics_ = 0;
  // Of loads and stores that are no single instruction for a packet.
  float splitElements_ = 0;
};

}  // namespace weft
