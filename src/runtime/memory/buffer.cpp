#include "runtime/memory/buffer.h"

#include "exec/transfer.h"
#include "exec/unwritten_bytes.h"
#include "runtime/host_checks/command_checks.h"

namespace weft {

Buffer::Buffer(Context& context, cl_mem_flags flags, size_t size, void* hostPointer,
               std::vector<cl_mem_properties> properties)
    : Memory(context, CL_MEM_OBJECT_BUFFER, flags, size, hostPointer, std::move(properties)) {
  if (flags & CL_MEM_COPY_HOST_PTR)
    copyBytes(context.devices().front()->executor(), data(), hostPointer, size);
  // A property gives the buffer an address, through which any kernel may write.
  if (this->properties().size() > 1) return;
  if (!hostPointer) UnwrittenBytes::track(data(), size);
  if (checksHost()) [[unlikely]]
    noteCreated(*this);
}

Buffer::Buffer(Buffer& parent, cl_mem_flags flags, size_t offset, size_t size)
    : Memory(parent, CL_MEM_OBJECT_BUFFER, flags, offset, size) {}

}  // namespace weft
