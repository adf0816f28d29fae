// How JITLink differs between LLVM 19 and 22: only the later one keeps names in a pool.
#pragma once

#include <llvm/Config/llvm-config.h>
#include <llvm/ExecutionEngine/JITLink/ELF_aarch64.h>
#include <llvm/ExecutionEngine/JITLink/ELF_x86_64.h>

#include "support/cpu_level.h"

namespace weft {

// By name, since JITLink's own choice would link in its code for every architecture.
inline constexpr auto readElf = isAArch64 ? llvm::jitlink::createLinkGraphFromELFObject_aarch64
                                          : llvm::jitlink::createLinkGraphFromELFObject_x86_64;
inline constexpr auto linkGraph =
    isAArch64 ? llvm::jitlink::link_ELF_aarch64 : llvm::jitlink::link_ELF_x86_64;

#if LLVM_VERSION_MAJOR >= 22

// It must outlast the graphs that it reads.
class GraphReader {
 public:
  auto read(llvm::MemoryBufferRef object) const { return readElf(object, names_); }

 private:
  std::shared_ptr<llvm::orc::SymbolStringPool> names_ =
      std::make_shared<llvm::orc::SymbolStringPool>();
};

inline llvm::StringRef textOf(const llvm::orc::SymbolStringPtr& name) { return *name; }

#else

class GraphReader {
 public:
  auto read(llvm::MemoryBufferRef object) const { return readElf(object); }
};

inline llvm::StringRef textOf(llvm::StringRef name) { return name; }

#endif

}  // namespace weft
