// Pipes, as kernels use them.
#include <numeric>

#include "support/fixture.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAreArray;

class Pipes : public Fixture {
 protected:
  MemHandle pipeOf(cl_uint capacity, cl_uint packetBytes = sizeof(int)) const {
    return create(clCreatePipe, context, 0, packetBytes, capacity, nullptr);
  }

  static std::vector<int> counting(size_t count) {
    std::vector<int> values(count);
    std::iota(values.begin(), values.end(), 0);
    return values;
  }

  // One work-item reads until the pipe is empty.
  std::vector<int> drain(const MemHandle& pipe) const {
    std::vector<int> values(info<cl_uint>(clGetPipeInfo, pipe, CL_PIPE_MAX_PACKETS) + 1);
    run(drainer_.get(), {1}, pipe, values);
    return {values.begin() + 1, values.begin() + 1 + values[0]};
  }

 private:
  KernelHandle drainer_ = buildKernel(R"(
    kernel void drain(read_only pipe int in, global int* out) {
      int count = 0;
      for (int value; read_pipe(in, &value) == 0;) out[++count] = value;
      out[0] = count;
    })");
};

TEST_F(Pipes, TakeAsManyPacketsAsFitFromAllThreads) {
  const MemHandle pipe = pipeOf(5000);
  std::vector<int> written(1 << 16);
  run(R"(kernel void fill(write_only pipe int out, global int* written) {
           int id = get_global_id(0);
           written[id] = write_pipe(out, &id) == 0;
         })",
      {written.size()}, pipe, written);
  std::vector<int> read = drain(pipe);
  ASSERT_EQ(read.size(), 5000);
  for (const int id : read) --written[id];
  EXPECT_THAT(written, testing::Each(0));
}

TEST_F(Pipes, KeepTheOrderOfOneWriterLapAfterLap) {
  const MemHandle pipe = pipeOf(7);
  const KernelHandle writer = buildKernel(R"(
    kernel void five(write_only pipe int out) {
      reserve_id_t id = reserve_write_pipe(out, 4);
      for (int i = 3; i >= 0; --i) write_pipe(out, id, i, &i);
      commit_write_pipe(out, id);
      int last = 4;
      write_pipe(out, &last);
    })");
  for (int lap = 0; lap < 8; ++lap) {
    run(writer.get(), {1}, pipe);
    EXPECT_EQ(drain(pipe), counting(5));
  }
}

TEST_F(Pipes, RefuseWhatDoesNotFit) {
  const MemHandle pipe = pipeOf(3);
  std::vector<int> out(8);
  run(R"(kernel void refuse(write_only pipe int p, write_only pipe long wide, global int* out) {
           int one = 1;
           long large = 1;
           out[0] = is_valid_reserve_id(reserve_write_pipe(p, 4));
           out[1] = is_valid_reserve_id(CLK_NULL_RESERVE_ID);
           out[2] = write_pipe(p, CLK_NULL_RESERVE_ID, 0, &one);
           out[3] = write_pipe(wide, &large);
           reserve_id_t id = reserve_write_pipe(p, 2);
           out[4] = write_pipe(p, id, 2, &one);
           out[5] = write_pipe(p, id, 0, &one) | write_pipe(p, id, 1, &one);
           commit_write_pipe(p, id);
           out[6] = get_pipe_num_packets(p);
           out[7] = get_pipe_max_packets(p);
         })",
      {1}, pipe, pipe, out);
  EXPECT_THAT(out, ElementsAre(0, 0, -1, -1, -1, 0, 2, 3));
}

TEST_F(Pipes, ReserveForAWholeGroup) {
  for (const char* options :
       {"-DGROUP(f)=work_group_##f -DID=get_local_id(0) -DSIZE=get_local_size(0)",
        "-DGROUP(f)=sub_group_##f -DID=get_sub_group_local_id() -DSIZE=get_sub_group_size()"}) {
    const ProgramHandle program = buildProgram(R"(
      typedef struct { int id; float4 padding; } Packet;
      kernel void put(write_only pipe Packet out) {
        reserve_id_t id = GROUP(reserve_write_pipe)(out, SIZE);
        Packet packet = {get_global_id(0)};
        write_pipe(out, id, ID, &packet);
        GROUP(commit_write_pipe)(out, id);
      }
      kernel void get(read_only pipe Packet in, global int* out) {
        reserve_id_t id = GROUP(reserve_read_pipe)(in, SIZE);
        Packet packet;
        if (read_pipe(in, id, ID, &packet) == 0) out[get_global_id(0)] = packet.id;
        GROUP(commit_read_pipe)(in, id);
      })",
                                               std::string("-cl-std=CL2.0 ") + options);
    const MemHandle pipe = pipeOf(200, 32);
    std::vector<int> out(200, -1);
    run(KernelHandle(create(clCreateKernel, program, "put")).get(), {200, 40}, pipe);
    run(KernelHandle(create(clCreateKernel, program, "get")).get(), {200, 40}, pipe, out);
    EXPECT_THAT(out, UnorderedElementsAreArray(counting(200))) << options;
    EXPECT_EQ(out[7], out[0] + 7) << options;
  }
}

TEST_F(Pipes, CheckTheirParameters) {
  const auto attempt = [&](cl_mem_flags flags, cl_uint packetBytes, cl_uint capacity) {
    return errorOf(clCreatePipe, context.get(), flags, packetBytes, capacity, nullptr);
  };
  EXPECT_REFUSED(attempt(CL_MEM_READ_ONLY, 4, 4), CL_INVALID_VALUE, "flags has 0x4");
  EXPECT_REFUSED(attempt(0, 0, 4), CL_INVALID_PIPE_SIZE, "pipe_packet_size is 0");
  EXPECT_REFUSED(attempt(0, 4, 0), CL_INVALID_PIPE_SIZE, "pipe_max_packets is 0");
  EXPECT_REFUSED(attempt(0, 1 << 20, CL_UINT_MAX), CL_MEM_OBJECT_ALLOCATION_FAILURE, "packets");

  const MemHandle pipe = pipeOf(4);
  const MemHandle buffer = createBuffer(4);
  int value = 0;
  EXPECT_REFUSED(clEnqueueReadBuffer(queue, pipe, CL_TRUE, 0, 4, &value, 0, nullptr, nullptr),
                 CL_INVALID_MEM_OBJECT, "not a buffer");
  EXPECT_REFUSED(clGetPipeInfo(buffer, CL_PIPE_PACKET_SIZE, 0, nullptr, nullptr),
                 CL_INVALID_MEM_OBJECT, "not a pipe");
  const KernelHandle kernel = buildKernel("kernel void k(pipe int p) {}");
  EXPECT_REFUSED(clSetKernelArg(kernel, 0, sizeof(cl_mem), buffer.address()), CL_INVALID_MEM_OBJECT,
                 "not a pipe");
  const cl_image_format format = {CL_R, CL_FLOAT};
  const cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, 1, 1, 0, 0, 0, 0, 0, 0, {pipe}};
  EXPECT_REFUSED(errorOf(clCreateImage, context.get(), 0, &format, &description, nullptr),
                 CL_INVALID_IMAGE_DESCRIPTOR, "a pipe");
}

}  // namespace
}  // namespace weft::test
