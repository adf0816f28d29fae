#include "compiler/ir/builtin_table.h"

#include "compiler/ir/blocks.h"
#include "compiler/ir/reachability.h"

namespace weft {

using namespace llvm;

namespace {

using enum Builtin::Trait;
using Kind = BuiltinKind;

constexpr unsigned ofGroup = collective | holdsBarrier;
constexpr unsigned ofSubGroup = collective | seesSubGroups;

// The first row that matches counts.
constexpr Builtin table[] = {
    {"get_global_id", 0, Kind::globalId},
    {"get_local_id", seesGroups, Kind::localId},
    {"get_group_id", seesGroups, Kind::groupId},
    {"get_global_offset", 0, Kind::globalOffset},
    {"get_global_size", 0, Kind::globalSize},
    {"get_local_size", seesGroups, Kind::localSize},
    {"get_enqueued_local_size", seesGroups, Kind::enqueuedLocalSize},
    {"get_num_groups", seesGroups, Kind::groupCount},
    {"get_work_dim", 0, Kind::dimensions},
    {"get_kernel_instance", 0, Kind::kernelInstance},
    {"get_global_linear_id", 0, Kind::globalLinearId},
    {"get_local_linear_id", seesGroups, Kind::localLinearId},
    {"get_sub_group_id", seesSubGroups, Kind::subGroupId},
    {"get_sub_group_local_id", seesSubGroups, Kind::subGroupLocalId},
    {"get_sub_group_size", seesSubGroups, Kind::subGroupSize},
    {"get_max_sub_group_size", seesSubGroups, Kind::maxSubGroupSize},
    {"get_num_sub_groups", seesSubGroups, Kind::subGroupCount},
    {"get_enqueued_num_sub_groups", seesSubGroups, Kind::enqueuedSubGroupCount},

    {"barrier", ofGroup | actsAsBarrier | takesFenceFlags},
    {"work_group_barrier", ofGroup | actsAsBarrier | takesFenceFlags},
    {"work_group_*", ofGroup | actsAsBarrier},
    {"wait_group_events", ofGroup | actsAsBarrier},
    {"async_work_group_copy_fence", ofGroup | synchronizes},
    {"async_work_group_*", ofGroup},

    {"sub_group_*", ofSubGroup},
    {"get_sub_group_*", seesSubGroups},
    {"intel_sub_group_block_read*", ofSubGroup | fromIntel, Kind::readBlock},
    {"intel_sub_group_block_write*", ofSubGroup | fromIntel, Kind::writeBlock},
    {"intel_sub_group_*", ofSubGroup | fromIntel},
    {"clock_read_sub_group", seesSubGroups},
    {"clock_read_hilo_sub_group", seesSubGroups},

    {"atomic_*", synchronizes},
    {"atom_*", synchronizes},
    {"mem_fence", synchronizes},
    {"read_mem_fence", synchronizes},
    {"write_mem_fence", synchronizes},
    {"get_fence", synchronizes},

    // Pipes, under the names that Clang gives their functions.
    {"__read_pipe_*", synchronizes},
    {"__write_pipe_*", synchronizes},
    {"__reserve_*", synchronizes},
    {"__commit_*", synchronizes},
    {"__get_pipe_*", synchronizes},
    {"__work_group_*", ofGroup | synchronizes},
    {"__sub_group_*", ofSubGroup | synchronizes},

    {enqueueKernelName, enqueues},
    {askAboutBlockName, enqueues},
    {"enqueue_marker", enqueues},
    {"get_default_queue", enqueues},
    {"create_user_event", enqueues},
    {"is_valid_event", enqueues},
    {"retain_event", enqueues},
    {"release_event", enqueues},
    {"set_user_event_status", enqueues},
    {"capture_event_profiling_info", enqueues},

    {"read_imagef", 0, Kind::readImage},
    {"read_imageh", 0, Kind::readImage},
    {"read_imagei", 0, Kind::readImage},
    {"read_imageui", 0, Kind::readImage},
    {"write_imagef", 0, Kind::writeImage},
    {"write_imageh", 0, Kind::writeImage},
    {"write_imagei", 0, Kind::writeImage},
    {"write_imageui", 0, Kind::writeImage},
    {"get_image_*", 0, Kind::imageQuery},

    {"printf", prints},
    {"pow", 0, Kind::power},
    {"pown", 0, Kind::power},
    {"nan", expectsNan},
    {"isnan", expectsNan},
    {"isordered", expectsNan},
    {"isunordered", expectsNan},
    {"isinf", expectsInfinity},
    {"isfinite", expectsNan | expectsInfinity},
};

constexpr Builtin plain{};

}  // namespace

const Builtin& builtinNamed(StringRef name) {
  for (const Builtin& row : table)
    if (row.name.back() == '*' ? name.starts_with(row.name.drop_back()) : name == row.name)
      return row;
  return plain;
}

const Builtin& builtinOf(const GlobalValue& global) {
  if (!global.isDeclaration()) return plain;
  return builtinNamed(sourceName(global));
}

bool namesWorkItemFunction(StringRef mangledName) {
  size_t length = 0;
  if (!mangledName.consume_front("_Z") || mangledName.consumeInteger(10, length)) return false;
  const Builtin& builtin = builtinNamed(mangledName.take_front(length));
  return builtin.isWorkItemFunction() &&
         mangledName.substr(length) == (builtin.takesDimension() ? "j" : "v");
}

std::span<const Builtin> builtinTable() { return table; }

}  // namespace weft
