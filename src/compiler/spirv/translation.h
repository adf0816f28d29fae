// The state of lowering one module: what stands for each of its ids.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/NoFolder.h>

#include "compiler/builtins/library_files.h"
#include "compiler/spirv/module.h"
#include "support/error.h"

namespace weft::spirv {

// The module need not be valid. With no folding, most ill-typed operands do no harm before LLVM's
// verifier finds them.
using Builder = llvm::IRBuilder<llvm::NoFolder>;

template <class... Values>
[[noreturn]] void reject(fmt::format_string<const Values&...> cause, const Values&... values) {
  fail<Values...>(CL_BUILD_PROGRAM_FAILURE, cause, values...);
}

class Translation {
 public:
  Translation(const Module& input, llvm::Module& output);

  const Module& input() const { return input_; }
  llvm::Module& output() { return output_; }
  // As the module's own, but for integers of more than 64 bits, which the host aligns to 16 bytes.
  const llvm::DataLayout& hostLayout() const { return hostLayout_; }
  Builder& builder() { return builder_; }

  const Instruction& definition(Id id) const;
  // From OpName; empty if there is none.
  std::string_view name(Id id) const { return names_.lookup(id); }
  // The literals of each time that `id` has the decoration, or of the first.
  llvm::SmallVector<Words, 1> decorations(Id id, spv::Decoration kind) const;
  std::optional<Words> decoration(Id id, spv::Decoration kind) const;
  llvm::MaybeAlign alignment(Id id);

  void define(Id id, llvm::Type* type) { types_[id] = type; }
  void define(Id id, llvm::Value* value) { values_[id] = value; }
  llvm::Type* type(Id id) const;
  llvm::Type* pointee(Id pointerType) const;
  // Made when it is first named, which a pointer to it does before its definition.
  llvm::Function& function(Id id);
  // May add an instruction.
  llvm::Value* value(Id id);
  uint64_t integer(Id id);
  template <class Kind>
  Kind& valueAs(Id id, const char* what) {
    auto* found = llvm::dyn_cast<Kind>(value(id));
    if (!found) reject("%{} is not {}", id, what);
    return *found;
  }

  // Fails if the built-in library has that function with another type.
  void checkTypeOfBuiltin(llvm::StringRef name, const llvm::FunctionType& type);
  // A function of the built-in library, or of the compiler.
  llvm::CallInst* callBuiltin(llvm::StringRef name, llvm::FunctionType* type,
                              llvm::ArrayRef<llvm::Value*> arguments);

  // The instruction that an error would be about.
  const Instruction* current() const { return current_; }
  void setCurrent(const Instruction* instruction) { current_ = instruction; }

 private:
  // A wider key leaves no id reserved.
  template <class T>
  using ById = llvm::DenseMap<uint64_t, T>;

  void note(const Instruction& instruction);

  const Module& input_;
  llvm::Module& output_;
  llvm::DataLayout hostLayout_;
  Builder builder_;
  LibraryFiles library_;
  const Instruction* current_ = nullptr;
  ById<const Instruction*> definitions_;
  ById<std::string_view> names_;
  ById<llvm::SmallVector<Words, 1>> decorations_;  // Each starts with its kind.
  ById<llvm::Type*> types_;
  ById<llvm::Value*> values_;
  ById<llvm::Function*> functions_;
};

// An instruction that is being lowered.
struct Operation : Instruction {
  Operation(const Instruction& instruction, Translation& translation)
      : Instruction(instruction), translation(translation), builder(translation.builder()) {}

  llvm::Value* value(size_t index) const { return translation.value(at(index)); }
  // These fail unless the operand is of that kind, or of that type.
  llvm::Value* integers(size_t index) const {
    return value(index, &llvm::Type::isIntOrIntVectorTy, "integers");
  }
  llvm::Value* floats(size_t index) const {
    return value(index, &llvm::Type::isFPOrFPVectorTy, "floating point");
  }
  llvm::Value* vector(size_t index) const {
    return value(index, &llvm::Type::isVectorTy, "a vector");
  }
  llvm::Value* pointer(size_t index) const {
    return value(index, &llvm::Type::isPointerTy, "a pointer");
  }
  llvm::Value* value(size_t index, const llvm::Type* expected) const;
  llvm::Value* value(size_t index, bool (llvm::Type::*isKind)() const, const char* kind) const;
  llvm::SmallVector<llvm::Value*> valuesFrom(size_t index) const;
  uint64_t integer(size_t index) const { return translation.integer(at(index)); }
  // An integer, converted to 32 bits, and a pointer, converted to the generic address space.
  llvm::Value* word(size_t index) const;
  llvm::Value* genericPointer(size_t index) const;
  llvm::Type* pointee(size_t index) const;
  llvm::Type* opaqueType(llvm::StringRef name) const {
    return llvm::TargetExtType::get(builder.getContext(), name);
  }
  // Void, or one that has a size.
  llvm::Type* resultType() const;
  std::optional<Words> decoration(spv::Decoration kind) const {
    return translation.decoration(result, kind);
  }

  Translation& translation;
  Builder& builder;
};

llvm::Align checkedAlignment(uint64_t bytes);

// The row of a table whose first field is `key`, or null.
template <class Row, size_t count, class Key>
const Row* findRow(const Row (&table)[count], Key Row::* field, Key key) {
  const Row* row = std::ranges::find(table, key, field);
  return row == std::end(table) ? nullptr : row;
}

}  // namespace weft::spirv
