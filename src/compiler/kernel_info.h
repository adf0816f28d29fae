// What the runtime knows about a kernel without looking at its code.
#pragma once

#include <CL/cl.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <string>
#include <vector>

#include "support/kernel_abi.h"
#include "support/limits.h"

namespace weft {

// Each kind notes what its slot in the argument block holds.
enum class ArgumentKind {
  value,            // The bytes that the application gave.
  globalPointer,    // An address.
  constantPointer,  // An address.
  localPointer,     // A size_t: the aligned offset among the launch's local arguments.
  image,            // An image descriptor; the kernel gets the slot's address.
  sampler,          // A sampler descriptor, which the kernel gets as one word.
  pipe,             // The address of its PipeRing.
  deviceQueue,      // Its handle.
};

struct ArgumentInfo {
  ArgumentKind kind;
  size_t offset;  // Of the slot in the argument block; aligned for the slot's type.
  size_t size;    // Of the slot.
  std::string name;
  std::string typeName;
  cl_kernel_arg_address_qualifier addressQualifier;
  cl_kernel_arg_access_qualifier accessQualifier;
  cl_kernel_arg_type_qualifier typeQualifier;
  cl_mem_object_type imageType;  // Zero unless this is an image.
};

// Facts about code cover the kernel and everything that it calls.
struct KernelInfo {
  unsigned subGroupSizeIn(const Size3& localSize) const {
    if (!subGroupsFollowRows || localSize[0] > std::ranges::max(limits::subGroupSizes))
      return subGroupSize;
    return std::max<size_t>(std::bit_ceil(localSize[0]), limits::subGroupSize);
  }

  std::string name;
  std::string attributes;  // As CL_KERNEL_ATTRIBUTES gives them.
  std::vector<ArgumentInfo> arguments;
  size_t argumentBytes = 0;
  bool hasArgumentInfo = false;  // Built with -cl-kernel-arg-info.
  std::optional<Size3> requiredLocalSize;
  std::optional<unsigned> requiredSubGroupSize;
  std::optional<unsigned> requiredSubGroupCount;  // In each work-group.
  unsigned subGroupSize = 0;
  // A sub-group holds one row of the work-group instead, if that can be.
  bool subGroupsFollowRows = false;
  bool allowsNonUniformGroups = false;
  size_t localBytes = 0;    // Of `local` variables, without local arguments.
  size_t privateBytes = 0;  // An upper estimate for one work-item.
  bool hasBarrier = false;  // A barrier, or a built-in that holds one.
  // It can tell which group or sub-group an item is in: by a query, local memory or a collective.
  bool seesGroups = false;
  // Work-items of a group share more than `local` variables: a local argument, a barrier or a
  // sub-group.
  bool sharesInGroups = false;
  // It has an atomic, a fence, a pipe or a volatile access, by which a work-item may hear of
  // others.
  bool synchronizes = false;
  bool usesPrintf = false;
  bool enqueues = false;       // Or asks about a block, a device queue or its events.
  bool isForDebugger = false;  // Built with -g.
  bool hasLoop = false;        // In its own code; those of built-ins are bounded.
};

}  // namespace weft
