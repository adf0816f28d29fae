// Measures types as they are declared. A typedef can deepen one, and a structure can double one,
// with no nesting in the source; Clang and LLVM then walk them by recursion.
#pragma once

#include <clang/AST/ASTContext.h>

namespace weft {

class TypeNesting {
 public:
  explicit TypeNesting(const clang::ASTContext& context) : context_(context) {}

  // Takes in the types that Clang has made since the last call.
  void addNewTypes();
  void addDefinition(const clang::RecordDecl& record);

  size_t deepest() const { return largest_.depth; }
  // With the members of members. Those of an array count once.
  size_t mostMembers() const { return largest_.members; }

 private:
  struct Extent {
    size_t depth = 0;
    size_t members = 0;
  };

  Extent extentOf(clang::QualType type) const;
  void note(const void* typeOrRecord, Extent extent);

  const clang::ASTContext& context_;
  size_t typesSeen_ = 0;
  llvm::DenseMap<const void*, Extent> extents_;
  Extent largest_;
};

}  // namespace weft
