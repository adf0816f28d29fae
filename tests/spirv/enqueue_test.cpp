// Pipes and device-side enqueue, from SPIR-V.
#include "spirv/assembler.h"
#include "support/device_queue.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using SpirvEnqueue = SpirvFixture;

// The block adds its work-item's id and 1 to the element of %out with that id.
Assembly withBlock(const std::string& body) {
  return {.needs = "OpCapability DeviceEnqueue OpCapability GenericPointer",
          .declarations = R"(
    %queue = OpTypeQueue
    %event = OpTypeDeviceEvent
    %sizes = OpTypeArray %ulong %3_u
    %range = OpTypeStruct %uint %sizes %sizes %sizes
    %8_u = OpConstant %uint 8
    %0_ul = OpConstant %ulong 0
    %3_ul = OpConstant %ulong 3
    %bytes = OpTypePointer Generic %uchar
    %shared = OpTypePointer Workgroup %uchar
    %captures = OpTypePointer Generic %global
    %ownCaptures = OpTypePointer Function %global
    %events = OpTypePointer Generic %event
    %ownEvent = OpTypePointer Function %event
    %noEvents = OpConstantNull %events
    %noParam = OpConstantNull %bytes
    %blockType = OpTypeFunction %void %bytes %shared
    %other = OpFunction %void None %signature
    %ignored = OpFunctionParameter %global
    %empty = OpLabel
    OpReturn
    OpFunctionEnd
    %block = OpFunction %void None %blockType
    %literal = OpFunctionParameter %bytes
    %unused = OpFunctionParameter %shared
    %start = OpLabel
    %typed = OpBitcast %captures %literal
    %array = OpLoad %global %typed
    %child3 = OpLoad %ulong3 %ids
    %child = OpCompositeExtract %ulong %child3 0
    %element = OpPtrAccessChain %global %array %child
    %narrow = OpUConvert %uint %child
    %step = OpIAdd %uint %narrow %1_u
    %old = OpLoad %uint %element
    %new = OpIAdd %uint %old %step
    OpStore %element %new
    OpReturn
    OpFunctionEnd)",
          .body = R"(
    %q = OpGetDefaultQueue %queue
    %three = OpBuildNDRange %range %3_ul %0_ul %0_ul
  )" + body};
}

TEST_F(SpirvEnqueue, RunsBlocksInTheOrderOfTheirEvents) {
  const QueueHandle deviceQueue = deviceQueueOf(*this);
  const ProgramHandle program = createFrom(withBlock(R"(
    %own = OpVariable %ownCaptures Function
    %first = OpVariable %ownEvent Function
    OpStore %own %out
    %generic = OpPtrCastToGeneric %captures %own
    %param = OpBitcast %bytes %generic
    %list = OpPtrCastToGeneric %events %first
    %a = OpEnqueueKernel %uint %q %0_u %three %0_u %noEvents %list %block %param %8_u %8_u %4_u
    %b = OpEnqueueMarker %uint %q %1_u %list %list
    %c = OpEnqueueKernel %uint %q %0_u %three %1_u %list %noEvents %block %param %8_u %8_u %4_u
    %marker = OpLoad %event %first
    OpReleaseEvent %marker
    %most = OpGetKernelWorkGroupSize %uint %block %param %8_u %8_u
    OpStore %out %most)"));
  std::vector<unsigned> out(3);
  run(kernelOf(program).get(), {1}, out);
  EXPECT_THAT(out, ElementsAre(4098, 4, 6));
}

TEST_F(SpirvEnqueue, RefusesOperandsThatDoNotSuit) {
  const auto errorsWith = [&](const std::string& range, const std::string& function,
                              const char* sizes) {
    return errorsOf(withBlock("%a = OpEnqueueKernel %uint %q %0_u " + range +
                              " %0_u %noEvents %noEvents " + function + " %noParam %8_u %8_u " +
                              sizes));
  };
  EXPECT_THAT(errorsWith("%three", "%block", ""),
              HasSubstr("gives 0 local sizes to a function that takes 1"));
  EXPECT_THAT(errorsWith("%three", "%other", ""), HasSubstr("does not take a Generic pointer"));
  EXPECT_THAT(errorsWith("%0_u", "%block", "%4_u"), HasSubstr("a range is a struct"));
}

TEST_F(SpirvEnqueue, PassesPacketsThroughAPipe) {
  const ProgramHandle program = createFrom(assemble(R"(
    OpCapability Addresses
    OpCapability Kernel
    OpCapability Pipes
    OpCapability GenericPointer
    OpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %test "test"
    %void = OpTypeVoid
    %uint = OpTypeInt 32 0
    %0 = OpConstant %uint 0
    %1 = OpConstant %uint 1
    %Workgroup = OpConstant %uint 2
    %4 = OpConstant %uint 4
    %global = OpTypePointer CrossWorkgroup %uint
    %generic = OpTypePointer Generic %uint
    %source = OpTypePipe ReadOnly
    %sink = OpTypePipe WriteOnly
    %reservation = OpTypeReserveId
    %signature = OpTypeFunction %void %source %sink %global
    %test = OpFunction %void None %signature
    %in = OpFunctionParameter %source
    %out = OpFunctionParameter %sink
    %data = OpFunctionParameter %global
    %entry = OpLabel
    %first = OpPtrCastToGeneric %generic %data
    %second = OpPtrAccessChain %generic %first %1
    %id = OpGroupReserveWritePipePackets %reservation %Workgroup %out %1 %4 %4
    %written = OpReservedWritePipe %uint %out %id %0 %first %4 %4
    OpGroupCommitWritePipe %Workgroup %out %id %4 %4
    %count = OpGetNumPipePackets %uint %in %4 %4
    %read = OpReadPipe %uint %in %second %4 %4
    OpStore %first %count
    OpReturn
    OpFunctionEnd)"));
  const MemHandle pipe = create(clCreatePipe, context, 0, 4, 4, nullptr);
  std::vector<unsigned> data = {42, 0};
  run(kernelOf(program).get(), {1}, pipe, pipe, data);
  EXPECT_THAT(data, ElementsAre(1, 42));
}

}  // namespace
}  // namespace weft::test
