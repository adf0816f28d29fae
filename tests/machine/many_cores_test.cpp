// Compute units, sub-devices and the placing of pages, on a mock of a machine with four nodes.
#include <sys/mman.h>

#include "machine/mock_machine.h"
#include "support/fixture.h"

namespace weft::test {
namespace {

using testing::ElementsAreArray;
using Partition = std::vector<cl_device_partition_property>;

const Partition byNode = {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NUMA,
                          0};

cl_uint unitsOf(cl_device_id device) {
  return info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
}

std::vector<DeviceHandle> split(cl_device_id device, const Partition& how) {
  std::vector<cl_device_id> parts(unitsOf(device));
  cl_uint count = 0;
  check(clCreateSubDevices(device, how.data(), parts.size(), parts.data(), &count));
  return {parts.begin(), parts.begin() + count};
}

// Its queue is on the first of the devices.
struct RigOn : Rig {
  explicit RigOn(const std::vector<cl_device_id>& devices) {
    device = devices.front();
    context = create(clCreateContext, nullptr, devices.size(), devices.data(), nullptr, nullptr);
    queue = create(clCreateCommandQueue, context, device, 0);
  }
};

// Where the device runs its commands.
CpuSet cpusOf(cl_device_id device) {
  const RigOn rig({device});
  CpuSet cpus;
  CpuSet* address = &cpus;
  const auto note = [](void* argument) {
    **static_cast<CpuSet**>(argument) = affinityOfThisThread();
  };
  check(clEnqueueNativeKernel(rig.queue, note, &address, sizeof(void*), 0, nullptr, nullptr, 0,
                              nullptr, nullptr));
  check(clFinish(rig.queue));
  EXPECT_EQ(cpus.size(), unitsOf(device));
  return cpus;
}

std::vector<CpuSet> cpusOfParts(cl_device_id device, const Partition& how) {
  std::vector<CpuSet> all;
  for (const DeviceHandle& part : split(device, how)) all.push_back(cpusOf(part));
  return all;
}

TEST(ManyCores, AreAllComputeUnits) {
  MockMachine{.coresInCache = 16}.run([] {
    const Rig rig;
    EXPECT_EQ(unitsOf(rig.device), 256);
    std::vector<int> out(1 << 20);
    rig.run("kernel void k(global int* out) { out[get_global_id(0)] += 7; }", {out.size()}, out);
    EXPECT_EQ(std::ranges::count(out, 7), out.size());
  });
}

TEST(ManyCores, GetTheSameGroupsAsOneAndEnoughOfThem) {
  MockMachine{.coresInCache = 2}.run([] {
    const auto groupsOn = [](cl_device_id device, size_t items) {
      std::vector<int> out(1);
      RigOn({device}).run(
          "kernel void k(global int* out) { if (get_global_id(0) == 0) *out = get_num_groups(0); }",
          {items}, out);
      return out[0];
    };
    const Rig rig;
    const std::vector parts = split(rig.device, {CL_DEVICE_PARTITION_EQUALLY, 1, 0});
    for (const size_t items : {4096, 30'000}) {
      EXPECT_EQ(groupsOn(rig.device, items), groupsOn(parts[0], items));
      EXPECT_GE(groupsOn(parts[0], items), 128);
    }
  });
}

TEST(ManyCores, CountOnlyInTheAffinityMaskThoughThereAreThousands) {
  MockMachine{.coresInCache = 128, .permitted = {3, 1500, 2047}}.run([] {
    const Rig rig;
    EXPECT_EQ(unitsOf(rig.device), 3);
    EXPECT_THAT(cpusOfParts(rig.device, byNode),
                testing::ElementsAre(CpuSet{3, 2047}, CpuSet{1500}));
  });
}

TEST(ManyCores, AreCutByAQuotaToWholeCoresOfEveryNode) {
  const MockMachine machine{.quota = "7500 1000"};
  machine.run([&] {
    const Rig rig;
    EXPECT_EQ(unitsOf(rig.device), 8);
    EXPECT_THAT(cpusOfParts(rig.device, byNode),
                testing::ElementsAre(CpuSet{0, 4}, CpuSet{1, 5}, CpuSet{2, 6}, CpuSet{3, 7}));
  });
}

TEST(ManyCores, SplitByNodeAndThenByCache) {
  const MockMachine machine;
  machine.run([&] {
    const Rig rig;
    EXPECT_THAT(cpusOfParts(rig.device, byNode),
                ElementsAreArray(
                    {machine.nodeOf(0), machine.nodeOf(1), machine.nodeOf(2), machine.nodeOf(3)}));
    const Partition next = {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
                            CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, 0};
    const std::vector<DeviceHandle> nodes = split(rig.device, next);
    EXPECT_EQ(info<Partition>(clGetDeviceInfo, nodes[1], CL_DEVICE_PARTITION_TYPE), byNode);
    EXPECT_EQ(clCreateSubDevices(nodes[1], byNode.data(), 0, nullptr, nullptr), CL_INVALID_VALUE);
    EXPECT_THAT(cpusOfParts(nodes[1], next),
                ElementsAreArray({machine.cacheOf(1), machine.cacheOf(5)}));
  });
}

TEST(ManyCores, SplitEquallyAlongNodesCachesAndCores) {
  const MockMachine machine;
  machine.run([&] {
    const Rig rig;
    for (const auto domainOf :
         {&MockMachine::nodeOf, &MockMachine::cacheOf, &MockMachine::coreOf}) {
      const cl_device_partition_property each = std::ssize((machine.*domainOf)(0));
      for (const CpuSet& part : cpusOfParts(rig.device, {CL_DEVICE_PARTITION_EQUALLY, each, 0}))
        EXPECT_EQ(part, (machine.*domainOf)(*part.begin()));
    }
  });
}

// No group ends before all have begun.
TEST(ManyCores, OfOneNodeAllWorkAtOnceAndStayThere) {
  const MockMachine machine;
  machine.run([&] {
    const std::vector<DeviceHandle> nodes = split(Rig().device, byNode);
    std::vector<int> arrived(1);
    RigOn({nodes[2]})
        .run(R"(kernel void k(global int* arrived) {
                  atomic_inc(arrived);
                  while (atomic_or(arrived, 0) < get_num_groups(0)) {}
                })",
             {8, 1}, arrived);
    EXPECT_EQ(arrived[0], 8);
    EXPECT_THAT(masksSoFar(), testing::ElementsAre(machine.nodeOf(2)));
  });
}

constexpr size_t large = size_t{16} << 20;

// Whether a page has been touched, in each half of a large buffer. Huge pages blur their edges.
std::string touchedHalves(const Rig& rig, cl_mem buffer) {
  void* start = create(clEnqueueMapBuffer, rig.queue, buffer, CL_TRUE, CL_MAP_READ, 0, large, 0,
                       nullptr, nullptr);
  std::string halves;
  for (const size_t middle : {large / 4, large / 4 * 3}) {
    const uintptr_t page = (reinterpret_cast<uintptr_t>(start) + middle) & -getpagesize();
    unsigned char isResident = 0;
    EXPECT_EQ(mincore(reinterpret_cast<void*>(page), 1, &isResident), 0);
    halves += isResident & 1 ? '#' : '.';
  }
  check(clEnqueueUnmapMemObject(rig.queue, buffer, start, 0, nullptr, nullptr));
  check(clFinish(rig.queue));
  return halves;
}

TEST(Pages, AreFirstTouchedByTheKernelThatUsesThem) {
  const MockMachine machine;
  machine.run([&] {
    const std::vector<DeviceHandle> nodes = split(Rig().device, byNode);
    const RigOn rig({nodes[3], nodes[0]});
    const MemHandle buffer = rig.createBuffer(large);
    EXPECT_EQ(touchedHalves(rig, buffer), "..");
    rig.run("kernel void k(global char* out) { out[get_global_id(0)] = 1; }",
            {{large / 2}, {}, {large / 2}}, buffer);
    EXPECT_EQ(touchedHalves(rig, buffer), ".#");
    EXPECT_THAT(masksSoFar(), testing::ElementsAre(machine.nodeOf(3)));
  });
}

TEST(Pages, AreCopiedFromTheHostByTheDevicesThreads) {
  const MockMachine machine;
  machine.run([&] {
    const RigOn rig({split(Rig().device, byNode)[1]});
    const MemHandle buffer = rig.bufferOf(std::vector<char>(large));
    EXPECT_THAT(masksSoFar(), testing::ElementsAre(machine.nodeOf(1)));
    EXPECT_EQ(touchedHalves(rig, buffer), "##");
  });
}

TEST(Pages, AreReusedOnlyOnTheirOwnNodes) {
  MockMachine().run([] {
    const Rig root;
    const std::vector<DeviceHandle> nodes = split(root.device, byNode);
    const RigOn first({nodes[0]});
    const RigOn second({nodes[1]});
    const RigOn both({nodes[0], nodes[1]});
    const std::vector<char> contents(large);
    const auto afterFreeing = [&](const Rig& freer, const Rig& taker) {
      freer.bufferOf(contents).reset();
      return touchedHalves(taker, taker.createBuffer(large));
    };
    EXPECT_EQ(afterFreeing(first, second), "..");
    EXPECT_EQ(afterFreeing(first, root), "..");
    EXPECT_EQ(afterFreeing(both, both), "..");
    EXPECT_EQ(afterFreeing(first, first), "##");
    EXPECT_EQ(afterFreeing(root, root), "##");
  });
}

}  // namespace
}  // namespace weft::test
