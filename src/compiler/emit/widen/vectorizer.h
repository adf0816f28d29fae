// Turns a function of one work-item into a function of a packet.
// Needs: what ShapeAnalysis needs, in the function and its callees; no barriers and no allocas.
#pragma once

#include <map>
#include <tuple>

#include "compiler/analysis/shape_analysis.h"
#include "support/cpu_level.h"

namespace weft {

// Metadata on the back edge of a loop that the scalar function had, as against one over lanes.
inline constexpr llvm::StringLiteral ownLoopMark = "weft.own.loop";

class Vectorizer {
 public:
  explicit Vectorizer(CpuLevel level) : level_(level) {}

  // The new function takes each parameter's parts (see Packet) and, if `isMasked`, a mask with an
  // active lane. It returns the wide result; if the shapes hold guesses, which suit only a
  // function with no result, it returns false where it has given up without side effects.
  llvm::Function& widen(llvm::Function& scalar, const ShapeAnalysis& shapes, bool isMasked);

  // The same for a function that was not inlined, made once for each set of shapes. May make
  // `options.parameters` less regular, to bound the number of copies.
  llvm::Function& widenCallee(llvm::Function& scalar, ShapeOptions& options, bool isMasked);

  CpuLevel level() const { return level_; }

 private:
  using Form = std::tuple<Layout, bool, std::vector<Shape>>;

  CpuLevel level_;
  std::map<llvm::Function*, std::map<Form, llvm::Function*>> callees_;
};

}  // namespace weft
