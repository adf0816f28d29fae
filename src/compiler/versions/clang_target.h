// Clang 22, unlike 19, asks its target which address spaces lie within which.
#pragma once

#include <clang/Basic/Builtins.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/Config/llvm-config.h>

namespace weft {

#if LLVM_VERSION_MAJOR >= 22

// Clang does not export the class of spir64. This one has a copy of its data, and asks it the rest.
class FlatMemoryTarget final : public clang::TargetInfo {
 public:
  explicit FlatMemoryTarget(llvm::IntrusiveRefCntPtr<TargetInfo> spir)
      : TargetInfo(*spir), spir_(std::move(spir)) {}

  bool isAddressSpaceSupersetOf(clang::LangAS whole, clang::LangAS part) const override {
    return whole == part || whole == clang::LangAS::opencl_generic;
  }

  void getTargetDefines(const clang::LangOptions& language,
                        clang::MacroBuilder& macros) const override {
    spir_->getTargetDefines(language, macros);
  }
  llvm::SmallVector<clang::Builtin::InfosShard> getTargetBuiltins() const override {
    return spir_->getTargetBuiltins();
  }
  BuiltinVaListKind getBuiltinVaListKind() const override { return spir_->getBuiltinVaListKind(); }
  clang::CallingConv getDefaultCallingConv() const override {
    return spir_->getDefaultCallingConv();
  }
  CallingConvCheckResult checkCallingConvention(clang::CallingConv convention) const override {
    return spir_->checkCallingConvention(convention);
  }
  std::optional<unsigned> getDWARFAddressSpace(unsigned space) const override {
    return spir_->getDWARFAddressSpace(space);
  }
  bool useFP16ConversionIntrinsics() const override { return spir_->useFP16ConversionIntrinsics(); }
  bool hasBitIntType() const override { return spir_->hasBitIntType(); }
  bool hasInt128Type() const override { return spir_->hasInt128Type(); }

  // The device has no inline assembly.
  bool validateAsmConstraint(const char*&, ConstraintInfo&) const override { return false; }
  std::string_view getClobbers() const override { return {}; }

 protected:
  llvm::ArrayRef<const char*> getGCCRegNames() const override { return {}; }
  llvm::ArrayRef<GCCRegAlias> getGCCRegAliases() const override { return {}; }

 private:
  llvm::IntrusiveRefCntPtr<TargetInfo> spir_;
};

// Lets a generic pointer point to constant memory too. Comes between the making of the preprocessor
// and that of the AST context.
inline void makeConstantPartOfGeneric(clang::CompilerInstance& compiler) {
  compiler.setTarget(new FlatMemoryTarget(compiler.getTargetPtr()));
}

#else

// Such a conversion stays an error.
inline void makeConstantPartOfGeneric(clang::CompilerInstance&) {}

#endif

}  // namespace weft
