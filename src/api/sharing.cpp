#include "api/sharing.h"

#include "api/handles.h"
#include "api/memory_flags.h"
#include "api/parameters.h"
#include "exec/unwritten_bytes.h"
#include "runtime/images/image.h"
#include "runtime/memory/buffer.h"

namespace weft {
namespace {

Ref<Memory> makeMemory(Context& context, cl_mem_flags flags, const sharing::MemoryShape& wanted) {
  const ImageShape* shape = ImageShape::of(wanted.type);
  if (!shape)
    return make<Buffer>(context, flags, wanted.size[0], nullptr, std::vector<cl_mem_properties>{});
  require(std::ranges::equal(wanted.size, shape->maxSize, std::less_equal{}), CL_OUT_OF_RESOURCES,
          "the object is larger than {} may be", shape->noun);
  ImageLayout layout = ImageLayout::packed(*shape, wanted.format, wanted.size);
  layout.mipLevels = wanted.mipLevels;
  return make<Image>(context, flags, layout, nullptr, std::vector<cl_mem_properties>{});
}

}  // namespace

void checkSharingFlags(cl_mem_flags flags) {
  checkKnownBits("flags", flags, kernelAccess);
  checkMemoryFlags(flags);
}

Ref<Memory> makeMemoryFor(Context& context, cl_mem_flags flags,
                          std::unique_ptr<sharing::Original> original) {
  Ref<Memory> memory = makeMemory(context, flags, original->shape());
  noteWritten(memory->data(), memory->size());
  memory->setSharedMemory(std::make_shared<sharing::SharedMemory>(
      std::move(original), std::span(memory->data(), memory->size())));
  return memory;
}

std::vector<Ref<Memory>> checkedSharedObjects(const Context& context, cl_uint count,
                                              const cl_mem* handles,
                                              FunctionRef<void(const Memory&, const char*)> check) {
  constexpr const char* argument = "an element of mem_objects";
  std::vector<Ref<Memory>> objects;
  for (cl_mem handle : checkedList("num_objects", count, "mem_objects", handles))
    check(*objects.emplace_back(checkedIn<Memory>(context, handle, argument)), argument);
  return objects;
}

}  // namespace weft
