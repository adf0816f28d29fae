// What one instruction costs in a packet.
#pragma once

#include "compiler/analysis/access_form.h"
#include "compiler/analysis/parameter_shapes.h"
#include "compiler/plan/machine.h"

namespace weft {

class OperationCosts {
 public:
  // For a scalar plan, `shapes` may be those of any packet.
  OperationCosts(const ShapeAnalysis& shapes, const Plan& plan, const Machine& machine)
      : shapes_(shapes),
        plan_(plan),
        machine_(machine),
        table_(machine.costs),
        level_(machine.level),
        layout_(plan.layout) {}

  // For anything but a branch or a call of a function with a body. An access may be one of
  // `sharers` that combineNeighbours will make one.
  Cost of(const llvm::Instruction& instruction, bool isFull, unsigned sharers) const;
  // Vector registers, unless the lanes take turns: how many there are, and how many hold a value.
  unsigned registers() const {
    return plan_.interleavesLanes ? machine_.scalarRegisters : registerCount(level_);
  }
  float registersOf(const llvm::Value& value) const;
  float maskRegisters() const;
  bool isScalar() const { return layout_.lanes() == 1 || plan_.interleavesLanes; }

 private:
  unsigned turnsOf(const llvm::Value& value) const;
  bool staysScalar(const llvm::Value& value) const;
  float registersFor(llvm::Type* type, unsigned lanes) const;
  unsigned distinctLanes(const llvm::Value& value) const;
  Cost ofAnyPlan(const llvm::Instruction& instruction, bool isFull, unsigned sharers) const;
  Cost ofScalars(const llvm::Instruction& instruction) const;
  float ofSpreading(const llvm::Instruction& instruction) const;
  Cost ofRearranging(const llvm::Instruction& instruction) const;
  Cost ofAccess(const llvm::Instruction& access, bool isFull, unsigned sharers) const;
  float ofRuns(const llvm::Instruction& access, int64_t stride, bool isFull) const;

  const ShapeAnalysis& shapes_;
  const Plan& plan_;
  const Machine& machine_;
  const OperationTable& table_;
  CpuLevel level_;
  Layout layout_;
};

}  // namespace weft
