// Functions of the driver, in the calling convention of generated code.
#pragma once

#include "support/kernel_abi.h"
#include "support/system.h"

namespace weft {

template <auto function, class Result, class... Parameters>
WEFT_KERNEL_ABI Result callForKernel(Parameters... arguments) {
  return function(arguments...);
}

template <auto function, class Result, class... Parameters>
void* addressForKernels(Result (*)(Parameters...)) {
  if constexpr (isWindows)
    return reinterpret_cast<void*>(callForKernel<function, Result, Parameters...>);
  else
    return reinterpret_cast<void*>(function);
}

// An address at which generated code can call `function`.
struct KernelImport {
  void* address;
};
template <auto function>
KernelImport forKernels() {
  return {addressForKernels<function>(function)};
}

}  // namespace weft
