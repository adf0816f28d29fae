// The entry points of cl_khr_command_buffer and of its mutable dispatch.
//
// The extensions are provisional, and older OpenCL headers give these names other parameters. So
// they stand in Weft's namespace, and applications reach them by name.
#pragma once

#include "weft/cl_newer.h"

namespace weft {

// cl_mutable_dispatch_config_khr, and the value of config_types that announces it.
struct DispatchConfig {
  static constexpr cl_uint type = 0;

  cl_mutable_command_khr command;
  cl_uint argumentCount, pointerCount, execInfoCount, dimensions;
  const cl_mutable_dispatch_arg_khr* arguments;
  const cl_mutable_dispatch_arg_khr* pointers;
  const cl_mutable_dispatch_exec_info_khr* execInfos;
  const size_t* globalOffset;
  const size_t* globalSize;
  const size_t* localSize;
};

constexpr cl_bitfield allMutableFields =
    CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR | CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR |
    CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR | CL_MUTABLE_DISPATCH_ARGUMENTS_KHR |
    CL_MUTABLE_DISPATCH_EXEC_INFO_KHR;

// A call that records a command: its own parameters stand amid those that all of them have.
template <class... Own>
using RecordingCall = cl_int(cl_command_buffer_khr, cl_command_queue, const cl_properties*, Own...,
                             cl_uint, const cl_sync_point_khr*, cl_sync_point_khr*,
                             cl_mutable_command_khr*);
using SizeList = const size_t*;

RecordingCall<> clCommandBarrierWithWaitListKHR;
RecordingCall<cl_mem, cl_mem, size_t, size_t, size_t> clCommandCopyBufferKHR;
RecordingCall<cl_mem, cl_mem, SizeList, SizeList, SizeList, size_t, size_t, size_t, size_t>
    clCommandCopyBufferRectKHR;
RecordingCall<cl_mem, cl_mem, size_t, SizeList, SizeList> clCommandCopyBufferToImageKHR;
RecordingCall<cl_mem, cl_mem, SizeList, SizeList, SizeList> clCommandCopyImageKHR;
RecordingCall<cl_mem, cl_mem, SizeList, SizeList, size_t> clCommandCopyImageToBufferKHR;
RecordingCall<cl_mem, const void*, size_t, size_t, size_t> clCommandFillBufferKHR;
RecordingCall<cl_mem, const void*, SizeList, SizeList> clCommandFillImageKHR;
RecordingCall<void*, const void*, size_t> clCommandSVMMemcpyKHR;
RecordingCall<void*, const void*, size_t, size_t> clCommandSVMMemFillKHR;
RecordingCall<cl_kernel, cl_uint, SizeList, SizeList, SizeList> clCommandNDRangeKernelKHR;

cl_int clUpdateMutableCommandsKHR(cl_command_buffer_khr handle, cl_uint count, const cl_uint* types,
                                  const void** configs);

}  // namespace weft
