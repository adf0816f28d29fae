// Turns the image built-ins into calls of the library's few general functions. A format or
// sampler that is known becomes a constant argument, so inlining keeps only the code for it.
// Needs: user functions inlined and variables promoted, or formats are read at run time.
// Leaves: no call that takes an image or a sampler, other than to the program's own functions.
#pragma once

#include <llvm/IR/Function.h>

#include <cstdint>
#include <span>

namespace weft {

// Works on the kernel's whole module. `imageWords` is as in VariantRequest, or empty.
void lowerImages(llvm::Function& kernel, std::span<const uint32_t> imageWords);

// Inlines each read and write of a known format, once the built-ins are linked. So little is left
// of one that the inliner's budget, which goes by the size of the general function, does not apply.
void inlineKnownImages(llvm::Module& module);

}  // namespace weft
