// cl_ext_immutable_memory_objects.
#include "support/fixture.h"
#include "weft/cl_newer.h"

namespace weft::test {
namespace {

using testing::ElementsAre;

constexpr cl_mem_flags immutable = CL_MEM_IMMUTABLE_EXT | CL_MEM_COPY_HOST_PTR;
constexpr cl_image_format format = {CL_R, CL_SIGNED_INT32};
constexpr cl_image_desc plane = {CL_MEM_OBJECT_IMAGE2D, 2, 2};
constexpr cl_buffer_region half = {0, 8};
constexpr size_t origin[] = {0, 0, 0}, one[] = {1, 1, 1};

class ImmutableMemory : public Fixture {
 protected:
  MemHandle buffer(cl_mem_flags flags = immutable) {
    return create(clCreateBuffer, context, flags, sizeof(values), values.data());
  }
  MemHandle image(cl_mem_flags flags = immutable) {
    return create(clCreateImage, context, flags, &format, &plane, values.data());
  }
  cl_int write(cl_mem target) {
    return clEnqueueWriteBuffer(queue, target, CL_TRUE, 0, 4, values.data(), 0, nullptr, nullptr);
  }

  std::array<int, 4> values = {1, 2, 3, 4};
};

TEST_F(ImmutableMemory, IsReadByKernelsAndTheHost) {
  const MemHandle numbers = buffer();
  const MemHandle picture = image();
  std::vector<int> sums(2);
  run(R"(kernel void add(global int* sums, global const int* numbers, read_only image2d_t picture) {
           int i = get_global_id(0);
           sums[i] = numbers[i] + read_imagei(picture, (int2)(i, 1)).x;
         })",
      {2}, sums, numbers.get(), picture.get());
  EXPECT_THAT(sums, ElementsAre(4, 6));
  EXPECT_THAT(read<int>(numbers), ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(info<cl_mem_flags>(clGetMemObjectInfo, numbers, CL_MEM_FLAGS), immutable);
}

TEST_F(ImmutableMemory, NeedsContentsAndNoWriteAccess) {
  EXPECT_REFUSED(errorOf(clCreateBuffer, context, CL_MEM_IMMUTABLE_EXT, 4, nullptr),
                 CL_INVALID_VALUE, "contents");
  EXPECT_REFUSED(errorOf(clCreateImage, context, CL_MEM_IMMUTABLE_EXT, &format, &plane, nullptr),
                 CL_INVALID_VALUE, "contents");
  for (const cl_mem_flags access : {CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY, CL_MEM_HOST_WRITE_ONLY})
    EXPECT_REFUSED(errorOf(clCreateBuffer, context, immutable | access, 4, values.data()),
                   CL_INVALID_VALUE, "CL_MEM_IMMUTABLE_EXT with");
  EXPECT_REFUSED(errorOf(clCreatePipe, context, CL_MEM_IMMUTABLE_EXT, 4, 4, nullptr),
                 CL_INVALID_VALUE, "flags");
  EXPECT_EQ(clSVMAlloc(context, CL_MEM_IMMUTABLE_EXT, 4, 0), nullptr);
}

TEST_F(ImmutableMemory, IsTheTargetOfNoCommand) {
  const MemHandle fixed = buffer();
  const MemHandle fixedImage = image();
  const MemHandle source = buffer(CL_MEM_COPY_HOST_PTR);
  const MemHandle sourceImage = image(CL_MEM_COPY_HOST_PTR);
  void* host = values.data();
  const auto expectRefused = [&](auto enqueue, const auto&... arguments) {
    EXPECT_REFUSED(enqueue(queue, arguments..., 0, nullptr, nullptr), CL_INVALID_OPERATION,
                   "CL_MEM_IMMUTABLE_EXT");
  };
  expectRefused(clEnqueueWriteBuffer, fixed, CL_TRUE, 0, 4, host);
  expectRefused(clEnqueueWriteBufferRect, fixed, CL_TRUE, origin, origin, one, 0, 0, 0, 0, host);
  expectRefused(clEnqueueCopyBuffer, source, fixed, 0, 0, 4);
  expectRefused(clEnqueueCopyBufferRect, source, fixed, origin, origin, one, 0, 0, 0, 0);
  expectRefused(clEnqueueFillBuffer, fixed, host, 4, 0, 4);
  expectRefused(clEnqueueCopyImageToBuffer, sourceImage, fixed, origin, one, 0);
  expectRefused(clEnqueueWriteImage, fixedImage, CL_TRUE, origin, one, 0, 0, host);
  expectRefused(clEnqueueCopyImage, sourceImage, fixedImage, origin, origin, one);
  expectRefused(clEnqueueCopyBufferToImage, source, fixedImage, 0, origin, one);
  expectRefused(clEnqueueFillImage, fixedImage, host, origin, one);
  EXPECT_REFUSED(
      errorOf(clEnqueueMapBuffer, queue, fixed, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, nullptr, nullptr),
      CL_INVALID_OPERATION, "CL_MEM_IMMUTABLE_EXT");
  EXPECT_REFUSED(
      errorOf(clEnqueueMapImage, queue, fixedImage, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, origin,
              one, nullptr, nullptr, 0, nullptr, nullptr),
      CL_INVALID_OPERATION, "CL_MEM_IMMUTABLE_EXT");
}

TEST_F(ImmutableMemory, IsNoArgumentThatMayBeWritten) {
  const ProgramHandle program = buildProgram(
      "kernel void k(write_only image2d_t picture, global int* out, constant int* in) {}");
  const KernelHandle kernel = create(clCreateKernel, program, "k");
  const auto set = [&](cl_uint index, const MemHandle& memory) {
    return clSetKernelArg(kernel, index, sizeof(cl_mem),
                          static_cast<const void*>(memory.address()));
  };
  EXPECT_REFUSED(set(0, image()), CL_INVALID_ARG_VALUE, "CL_MEM_IMMUTABLE_EXT");
  EXPECT_REFUSED(set(1, buffer()), CL_INVALID_ARG_VALUE, "CL_MEM_IMMUTABLE_EXT");
  EXPECT_OK(set(2, buffer()));
}

TEST_F(ImmutableMemory, StaysSoInWhatSharesItsBytes) {
  const MemHandle parent = buffer();
  for (const cl_mem_flags flags : {0, CL_MEM_READ_ONLY}) {
    const MemHandle part =
        create(clCreateSubBuffer, parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &half);
    EXPECT_REFUSED(write(part), CL_INVALID_OPERATION, "CL_MEM_IMMUTABLE_EXT");
  }
  EXPECT_REFUSED(
      errorOf(clCreateSubBuffer, parent, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &half),
      CL_INVALID_VALUE, "parent");
  cl_image_desc view = plane;
  view.mem_object = parent;
  EXPECT_REFUSED(errorOf(clCreateImage, context, 0, &format, &view, nullptr), CL_INVALID_VALUE,
                 "must have that too");
  const MemHandle picture =
      create(clCreateImage, context, CL_MEM_IMMUTABLE_EXT, &format, &view, nullptr);
}

TEST_F(ImmutableMemory, MayBePartOfAMutableBuffer) {
  const MemHandle parent = buffer(CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR);
  const MemHandle part =
      create(clCreateSubBuffer, parent, CL_MEM_IMMUTABLE_EXT, CL_BUFFER_CREATE_TYPE_REGION, &half);
  EXPECT_EQ(info<cl_mem_flags>(clGetMemObjectInfo, part, CL_MEM_FLAGS), immutable);
  EXPECT_REFUSED(write(part), CL_INVALID_OPERATION, "CL_MEM_IMMUTABLE_EXT");
  EXPECT_OK(write(parent));
}

}  // namespace
}  // namespace weft::test
