// The work of clSetKernelArg, clSetKernelArgSVMPointer and clSetKernelExecInfo, which an update of
// a recorded launch does too.
#pragma once

#include "runtime/objects/kernel.h"

namespace weft {

void setArgument(Kernel& kernel, cl_uint index, size_t size, const void* value);
void setPointerArgument(Kernel& kernel, cl_uint index, const void* pointer);
void setExecInfo(Kernel& kernel, cl_kernel_exec_info name, size_t size, const void* value);

}  // namespace weft
