// cl_ext_buffer_device_address.
#include "support/fixture.h"
#include "weft/cl_newer.h"

namespace weft::test {
namespace {

class DeviceAddresses : public Fixture {
 protected:
  static std::array<cl_mem_properties, 3> fixed(cl_mem_properties value) {
    return {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, value, 0};
  }

  MemHandle bufferWith(cl_bool isFixed) {
    return create(clCreateBufferWithProperties, context, fixed(isFixed).data(), 0, 256, nullptr);
  }

  static cl_ulong addressOf(cl_mem buffer) {
    return info<cl_ulong>(clGetMemObjectInfo, buffer, CL_MEM_DEVICE_ADDRESS_EXT);
  }
};

TEST_F(DeviceAddresses, ReachABufferAsArgumentsAndAsNumbers) {
  const MemHandle buffer = bufferWith(CL_TRUE);
  const cl_buffer_region region = {128, 8};
  const MemHandle part =
      create(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  const cl_ulong address = addressOf(part);
  EXPECT_EQ(address, addressOf(buffer) + 128);

  const KernelHandle kernel =
      buildKernel("kernel void k(ulong a, global int* b) { *(global int*)a = 3; *b = 4; }");
  ASSERT_OK(clSetKernelArgDevicePointerEXT(kernel, 1, address + 4));
  ASSERT_OK(
      clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT, sizeof address, &address));
  run(kernel.get(), {1}, address);
  EXPECT_THAT(read<int>(part), testing::ElementsAre(3, 4));
  EXPECT_REFUSED(clSetKernelArgDevicePointerEXT(kernel, 0, address), CL_INVALID_ARG_INDEX,
                 "not a pointer to global");
  EXPECT_REFUSED(clSetKernelArgDevicePointerEXT(kernel, 2, address), CL_INVALID_ARG_INDEX,
                 "2 arguments");
}

TEST_F(DeviceAddresses, AreOnlyForBuffersThatAsk) {
  for (const MemHandle& buffer : {createBuffer(4), bufferWith(CL_FALSE)})
    EXPECT_REFUSED(clGetMemObjectInfo(buffer, CL_MEM_DEVICE_ADDRESS_EXT, 0, nullptr, nullptr),
                   CL_INVALID_OPERATION, "CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT");
  EXPECT_REFUSED(errorOf(clCreateBufferWithProperties, context, fixed(2).data(), 0, 4, nullptr),
                 CL_INVALID_PROPERTY, "is 2");
}

}  // namespace
}  // namespace weft::test
