// Buffers, sub-buffers and shared virtual memory.
#include <random>
#include <set>

#include "support/fixture.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using Bytes = std::vector<unsigned char>;
using Triple = std::array<size_t, 3>;

Bytes counting(size_t size) {
  Bytes bytes(size);
  std::iota(bytes.begin(), bytes.end(), 0);
  return bytes;
}

class Buffers : public Fixture {
 protected:
  cl_int attempt(cl_mem_flags flags, size_t size = 4, void* host = nullptr) {
    return errorOf(clCreateBuffer, context.get(), flags, size, host);
  }
  MemHandle withFlags(cl_mem_flags flags, void* host = nullptr) {
    return create(clCreateBuffer, context.get(), flags, 512, host);
  }
  MemHandle part(cl_mem parent, cl_buffer_region region, cl_mem_flags flags = 0) {
    return clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  }
  void* map(cl_mem memory, cl_map_flags flags, size_t offset, size_t size) {
    return clEnqueueMapBuffer(queue, memory, CL_TRUE, flags, offset, size, 0, nullptr, nullptr,
                              &status);
  }
  cl_int unmap(cl_mem memory, void* pointer) {
    return clEnqueueUnmapMemObject(queue, memory, pointer, 0, nullptr, nullptr);
  }

  cl_int status = CL_SUCCESS;
  Bytes host = counting(512);
  const MemHandle buffer = bufferOf(host);
};

TEST_F(Buffers, CheckTheirFlagsAndSize) {
  EXPECT_REFUSED(attempt(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY), CL_INVALID_VALUE, "more than one");
  EXPECT_REFUSED(attempt(CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY), CL_INVALID_VALUE, "HOST");
  EXPECT_REFUSED(attempt(CL_MEM_SVM_ATOMICS), CL_INVALID_VALUE, "0x800");
  EXPECT_REFUSED(attempt(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4, this), CL_INVALID_VALUE,
                 "CL_MEM_USE_HOST_PTR with");
  EXPECT_REFUSED(attempt(CL_MEM_USE_HOST_PTR), CL_INVALID_HOST_PTR, "host_ptr is NULL");
  EXPECT_REFUSED(attempt(0, 4, this), CL_INVALID_HOST_PTR, "host_ptr is given");
  EXPECT_REFUSED(attempt(0, 0), CL_INVALID_BUFFER_SIZE, "size is 0");
  EXPECT_REFUSED(attempt(0, SIZE_MAX), CL_INVALID_BUFFER_SIZE, "CL_DEVICE_MAX_MEM_ALLOC_SIZE");
  const cl_mem_properties unknown[] = {1, 1, 0};
  EXPECT_REFUSED(errorOf(clCreateBufferWithProperties, context.get(), +unknown, 0, 4, nullptr),
                 CL_INVALID_PROPERTY, "unknown name");
}

TEST_F(Buffers, CheckRangesAndHostAccess) {
  const auto readFrom = [&](cl_mem memory, size_t offset, size_t size) {
    return clEnqueueReadBuffer(queue, memory, CL_TRUE, offset, size, host.data(), 0, nullptr,
                               nullptr);
  };
  EXPECT_REFUSED(readFrom(buffer, 510, 3), CL_INVALID_VALUE, "3 bytes at offset 510");
  EXPECT_REFUSED(readFrom(buffer, SIZE_MAX, 2), CL_INVALID_VALUE, "do not fit");
  EXPECT_REFUSED(readFrom(nullptr, 0, 1), CL_INVALID_MEM_OBJECT, "buffer is NULL");
  EXPECT_REFUSED(readFrom(Rig().createBuffer(4), 0, 1), CL_INVALID_CONTEXT, "another context");
  EXPECT_REFUSED(readFrom(withFlags(CL_MEM_HOST_WRITE_ONLY), 0, 1), CL_INVALID_OPERATION, "reads");
  EXPECT_REFUSED((map(withFlags(CL_MEM_HOST_READ_ONLY), CL_MAP_WRITE, 0, 1), status),
                 CL_INVALID_OPERATION, "writes");
  EXPECT_OK(readFrom(buffer, 512, 0));
}

TEST_F(Buffers, PassFlagsAndBytesToSubBuffers) {
  constexpr cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_USE_HOST_PTR;
  MemHandle parent = withFlags(flags, host.data());
  EXPECT_REFUSED((part(parent, {0, 1}, CL_MEM_READ_WRITE), status), CL_INVALID_VALUE, "kernels");
  EXPECT_REFUSED((part(parent, {0, 1}, CL_MEM_HOST_WRITE_ONLY), status), CL_INVALID_VALUE, "host");
  EXPECT_REFUSED((part(parent, {64, 1}), status), CL_MISALIGNED_SUB_BUFFER_OFFSET, "128");
  EXPECT_REFUSED((part(parent, {0, 0}), status), CL_INVALID_BUFFER_SIZE, "is 0");
  EXPECT_REFUSED((part(parent, {512, 1}), status), CL_INVALID_VALUE, "origin 512");

  const MemHandle child = part(parent, {128, 2});
  parent.reset();
  EXPECT_REFUSED((part(child, {0, 1}), status), CL_INVALID_MEM_OBJECT, "sub-buffer");
  EXPECT_EQ(info<cl_mem_flags>(clGetMemObjectInfo, child.get(), CL_MEM_FLAGS), flags);
  EXPECT_EQ(info<void*>(clGetMemObjectInfo, child.get(), CL_MEM_HOST_PTR), &host[128]);
  EXPECT_THAT(read<unsigned char>(child), ElementsAre(128, 129));
}

TEST_F(Buffers, MapWithoutCopying) {
  const MemHandle shared = withFlags(CL_MEM_USE_HOST_PTR, host.data());
  EXPECT_EQ(map(shared, CL_MAP_WRITE, 130, 10), &host[130]);
  EXPECT_EQ(map(shared, CL_MAP_WRITE, 140, 10), &host[140]);
  EXPECT_EQ(map(shared, CL_MAP_READ, 0, 512), host.data());
  EXPECT_REFUSED((map(part(shared, {128, 8}), CL_MAP_WRITE, 0, 3), status), CL_INVALID_OPERATION,
                 "already mapped");
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, shared.get(), CL_MEM_MAP_COUNT), 3);
  EXPECT_OK(unmap(shared, &host[130]));
  EXPECT_REFUSED(unmap(shared, &host[130]), CL_INVALID_VALUE, "mapped_ptr");
  EXPECT_EQ(map(shared, CL_MAP_WRITE_INVALIDATE_REGION, 128, 3), &host[128]);
}

TEST_F(Buffers, RefuseExactlyTheWritingMapsThatOverlapAnother) {
  constexpr size_t size = 1 << 16;
  const MemHandle large = createBuffer(size);
  struct Mapping {
    void* pointer;
    size_t begin, end;
  };
  std::vector<Mapping> mappings;
  std::minstd_rand random;
  for (int round = 0; round < 3000; ++round) {
    const size_t begin = random() % size;
    const size_t end = std::min(begin + 1 + random() % (1 << random() % 12), size);
    const bool overlaps = std::ranges::any_of(
        mappings, [&](const Mapping& other) { return begin < other.end && other.begin < end; });
    void* pointer = map(large, CL_MAP_WRITE, begin, end - begin);
    ASSERT_EQ(status, overlaps ? CL_INVALID_OPERATION : CL_SUCCESS);
    if (!overlaps) mappings.push_back({pointer, begin, end});
    if (round % 4 != 3) continue;
    std::swap(mappings[random() % mappings.size()], mappings.back());
    ASSERT_OK(unmap(large, mappings.back().pointer));
    mappings.pop_back();
  }
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, large.get(), CL_MEM_MAP_COUNT), mappings.size());
}

TEST_F(Buffers, EndTheWritingMapOfAPointerFirst) {
  void* pointer = map(buffer, CL_MAP_READ, 0, 8);
  map(buffer, CL_MAP_WRITE, 0, 8);
  map(buffer, CL_MAP_READ, 0, 8);
  ASSERT_OK(unmap(buffer, pointer));
  EXPECT_EQ(map(buffer, CL_MAP_WRITE, 0, 8), pointer);
}

TEST_F(Buffers, OfMediumSizeKeepTheirOwnBytesAmongMany) {
  const size_t sizes[] = {16 << 10, 20'000, 100'000, (128 << 10) - 1, 300'000};
  std::vector<MemHandle> all(200);
  const auto contentsOf = [&](size_t i) { return std::vector<char>(sizes[i % 5], 1 + i % 127); };
  for (const size_t step : {1, 3, 1}) {
    for (size_t i = 0; i < all.size(); i += step) all[i] = bufferOf(contentsOf(i));
    for (size_t i = 0; i < all.size(); ++i) ASSERT_TRUE(read<char>(all[i]) == contentsOf(i)) << i;
  }
  all[102].reset();
  EXPECT_TRUE(read<char>(createBuffer(100'000)) == std::vector<char>(100'000));
}

TEST_F(Buffers, CopyAndFill) {
  const auto copy = [&](cl_mem target, size_t from, size_t to, size_t size) {
    return clEnqueueCopyBuffer(queue, buffer, target, from, to, size, 0, nullptr, nullptr);
  };
  const auto fill = [&](size_t patternSize, size_t offset, size_t size) {
    const Bytes pattern(256, 9);
    return clEnqueueFillBuffer(queue, buffer, pattern.data(), patternSize, offset, size, 0, nullptr,
                               nullptr);
  };
  EXPECT_REFUSED(copy(buffer, 0, 3, 4), CL_MEM_COPY_OVERLAP, "3 bytes apart");
  EXPECT_REFUSED(copy(part(buffer, {128, 8}), 130, 0, 4), CL_MEM_COPY_OVERLAP, "2 bytes apart");
  EXPECT_REFUSED(fill(3, 0, 3), CL_INVALID_VALUE, "pattern_size is 3");
  EXPECT_REFUSED(fill(256, 0, 256), CL_INVALID_VALUE, "pattern_size is 256");
  EXPECT_REFUSED(fill(4, 2, 4), CL_INVALID_VALUE, "offset is not a multiple");
  EXPECT_REFUSED(fill(4, 0, 6), CL_INVALID_VALUE, "size 6");
  EXPECT_OK(fill(2, 2, 2));
  EXPECT_OK(copy(buffer, 0, 4, 4));
  EXPECT_THAT(read<unsigned char>(part(buffer, {0, 9})), ElementsAre(0, 1, 9, 9, 0, 1, 9, 9, 8));
}

TEST_F(Buffers, CopyRectanglesThatShareNoByte) {
  std::mt19937 random(1);
  const auto below = [&](size_t limit) -> size_t { return random() % limit; };
  for (int round = 0; round < 500; ++round) {
    const Triple region = {1 + below(4), 1 + below(3), 1 + below(3)};
    const Triple from = {below(8), below(4), below(2)};
    const Triple to = {below(8), below(4), below(2)};
    const size_t row = region[0] + below(6);
    const size_t slice = row * (region[1] + below(4));
    const auto at = [&](const Triple& origin, size_t i) {
      return origin[0] + i % region[0] + (origin[1] + i / region[0] % region[1]) * row +
             (origin[2] + i / region[0] / region[1]) * slice;
    };
    const size_t count = region[0] * region[1] * region[2];
    std::set<size_t> touched;
    for (size_t i = 0; i < count; ++i) touched.insert({at(from, i), at(to, i)});
    const bool areApart = touched.size() == 2 * count;
    for (size_t i = 0; areApart && i < count; ++i) host[at(to, i)] = host[at(from, i)];
    ASSERT_EQ(clEnqueueCopyBufferRect(queue, buffer, buffer, from.data(), to.data(), region.data(),
                                      row, slice, row, slice, 0, nullptr, nullptr),
              areApart ? CL_SUCCESS : CL_MEM_COPY_OVERLAP);
    ASSERT_EQ(read<unsigned char>(buffer), host);
  }
}

TEST_F(Buffers, ReadAndWriteRectangles) {
  Bytes out(6);
  const Triple corner = {1, 0, 0};
  const auto readRect = [&](Triple origin, Triple region, size_t row, size_t slice) {
    return clEnqueueReadBufferRect(queue, buffer, CL_TRUE, origin.data(), corner.data(),
                                   region.data(), row, slice, 3, 0, out.data(), 0, nullptr,
                                   nullptr);
  };
  EXPECT_REFUSED(readRect({}, {2, 0, 1}, 0, 0), CL_INVALID_VALUE, "region is {2, 0, 1}");
  EXPECT_REFUSED(readRect({}, {2, 2, 1}, 1, 0), CL_INVALID_VALUE, "buffer_row_pitch");
  EXPECT_REFUSED(readRect({}, {2, 2, 1}, 4, 9), CL_INVALID_VALUE, "not a multiple");
  EXPECT_REFUSED(readRect({}, {2, 2, 1}, 511, 0), CL_INVALID_VALUE, "ends at byte 513");
  EXPECT_REFUSED(readRect({0, SIZE_MAX / 2 + 1}, {2, 2, 1}, 2, 0), CL_INVALID_VALUE, "beyond");
  EXPECT_OK(readRect({3, 1, 1}, {2, 2, 1}, 10, 100));
  EXPECT_THAT(out, ElementsAre(0, 113, 114, 0, 123, 124));

  EXPECT_OK(clEnqueueWriteBufferRect(queue, buffer, CL_FALSE, corner.data(), corner.data(),
                                     Triple{1, 2, 1}.data(), 2, 0, 3, 0, out.data(), 0, nullptr,
                                     nullptr));
  EXPECT_THAT(read<unsigned char>(part(buffer, {0, 5})), ElementsAre(0, 113, 2, 123, 4));
}

TEST_F(Buffers, LiveUntilTheirCommandsEnd) {
  static std::string calls;
  calls.clear();
  MemHandle doomed = createBuffer(512);
  ASSERT_OK(clSetMemObjectDestructorCallback(doomed, [](auto, auto) { calls += "a"; }, nullptr));
  ASSERT_OK(clSetMemObjectDestructorCallback(doomed, [](auto, auto) { calls += "b"; }, nullptr));
  const EventHandle gate = create(clCreateUserEvent, context.get());
  EventHandle kept;
  ASSERT_OK(clEnqueueCopyBuffer(queue, buffer, doomed, 0, 0, 512, 1, gate.address(), kept.out()));
  doomed.reset();
  EXPECT_EQ(calls, "");
  ASSERT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  ASSERT_OK(clFinish(queue));
  EXPECT_EQ(calls, "ba");
}

TEST_F(Buffers, StaggerLargeBlocksAndKeepThemApartWhenReused) {
  std::mt19937 random(2);
  std::array<MemHandle, 6> live;
  std::set<uintptr_t> pageOffsets;
  for (int round = 0; round < 120; ++round) {
    const int slot = random() % live.size();
    const size_t size = (size_t{32} << 10 << random() % 8) + random() % 1000 * 4;
    live[slot] = createBuffer(size);
    ASSERT_OK(clEnqueueFillBuffer(queue, live[slot], &slot, 4, 0, size, 0, nullptr, nullptr));
    const auto address = reinterpret_cast<uintptr_t>(map(live[slot], CL_MAP_READ, 0, size));
    ASSERT_EQ(address % 128, 0);
    if (size > 1 << 20) pageOffsets.insert(address % 4096);
  }
  EXPECT_GT(pageOffsets.size(), 4);
  for (int slot = 0; slot < std::ssize(live); ++slot) {
    const std::vector<int> values = read<int>(live[slot]);
    EXPECT_EQ(std::ranges::count(values, slot), values.size());
  }
}

TEST_F(Buffers, MayLieInSharedMemory) {
  for (const size_t size : {100, 1 << 20}) {
    void* shared = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, size, 4096);
    ASSERT_NE(shared, nullptr);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(shared) % 4096, 0);
    EXPECT_REFUSED(attempt(CL_MEM_USE_HOST_PTR, size + 1, shared), CL_INVALID_BUFFER_SIZE,
                   "shared");
    MemHandle view = create(clCreateBuffer, context.get(), CL_MEM_USE_HOST_PTR, 4, shared);
    EXPECT_TRUE(info<cl_bool>(clGetMemObjectInfo, view.get(), CL_MEM_USES_SVM_POINTER));

    EXPECT_OK(clEnqueueSVMMemFill(queue, shared, &host[7], 1, size, 0, nullptr, nullptr));
    EXPECT_OK(clEnqueueSVMMemcpy(queue, CL_FALSE, shared, &host[1], 2, 0, nullptr, nullptr));
    EXPECT_THAT(read<unsigned char>(view), ElementsAre(1, 2, 7, 7));
    EXPECT_REFUSED(
        clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, shared, size + 1, 0, nullptr, nullptr),
        CL_INVALID_VALUE, "do not fit");
    view.reset();
    clSVMFree(context, shared);
    clSVMFree(context, shared);
    EXPECT_THAT(lastMessage(), testing::HasSubstr("already freed"));
  }
}

TEST_F(Buffers, RefuseBadSharedAllocations) {
  EXPECT_REFUSED(clSVMAlloc(context, CL_MEM_SVM_ATOMICS, 4, 0), nullptr, "FINE_GRAIN");
  EXPECT_REFUSED(clSVMAlloc(context, CL_MEM_USE_HOST_PTR, 4, 0), nullptr, "flags");
  EXPECT_REFUSED(clSVMAlloc(context, 0, 0, 0), nullptr, "size is 0");
  EXPECT_REFUSED(clSVMAlloc(context, 0, 4, 3), nullptr, "alignment is 3");
  const void* own = host.data();
  const size_t size = 4;
  EXPECT_REFUSED(clEnqueueSVMMigrateMem(queue, 1, &own, &size, 0, 0, nullptr, nullptr),
                 CL_INVALID_VALUE, "svm_pointers[0]");
  EXPECT_REFUSED(clEnqueueSVMMemcpy(queue, CL_TRUE, &host[2], &host[1], 2, 0, nullptr, nullptr),
                 CL_MEM_COPY_OVERLAP, "apart");
}

}  // namespace
}  // namespace weft::test
