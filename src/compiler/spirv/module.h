// A SPIR-V module, taken apart into instructions that each follow the grammar.
#pragma once

#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <string_view>
#include <vector>

namespace weft::spirv {

using Id = uint32_t;
using Words = std::span<const uint32_t>;

struct Instruction {
  spv::Op op;
  Id type;  // Zero if it has none, as is the result.
  Id result;
  Words operands;  // What follows those two.

  // Fails if there is no such operand.
  template <class T = uint32_t>
  T at(size_t index) const {
    return static_cast<T>(from(index, 1).front());
  }
  Words from(size_t index, size_t leastCount = 0) const;
  std::string_view text(size_t index) const { return textIn(from(index)); }
  std::string name() const;

  static std::string_view textIn(Words words);
};

using Instructions = std::span<const Instruction>;

// Whether the bytes are meant as SPIR-V. No source text is, since it holds no NUL.
bool isModule(std::string_view bytes);

class Module {
 public:
  // Fails with CL_INVALID_VALUE.
  explicit Module(std::string_view bytes);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  Words words() const { return words_; }
  Instructions instructions() const { return instructions_; }
  // The first rule that SPIRV-Tools finds broken; empty if there is none.
  std::string firstViolation() const;
  // As the specification spells it.
  std::string nameOf(spv::Capability capability) const;

 private:
  std::vector<uint32_t> words_;
  std::vector<Instruction> instructions_;
};

}  // namespace weft::spirv
