// How the options and the OpenCL header of Clang differ between releases 19 and 22.
#pragma once

#include <llvm/Config/llvm-config.h>

namespace weft {

#if LLVM_VERSION_MAJOR >= 22

inline constexpr const char* noStaticDestructors = "-fc++-static-destructors=none";
// It lets pointers of all types alias each other.
inline constexpr const char* noPointerTbaa = "-no-pointer-tbaa";
// Directives that take back what Clang's header says of the device, and the device does not have.
inline constexpr const char* headerCorrections = "";

#else

inline constexpr const char* noStaticDestructors = "-fno-c++-static-destructors";
// They always do, so this only repeats the level.
inline constexpr const char* noPointerTbaa = "-O2";
inline constexpr const char* headerCorrections = "#undef __opencl_c_ext_image_raw10_raw12\n";

#endif

}  // namespace weft
