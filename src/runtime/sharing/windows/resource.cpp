#include "runtime/sharing/windows/resource.h"

#include <cstring>

#include "runtime/images/image_format.h"
#include "support/error.h"

namespace weft::direct3d {

Resource::~Resource() {
  const std::scoped_lock lock(devices_->partsMutex_);
  if (hasClaim_) devices_->sharedParts_.erase({object_, part_});
}

void Resource::claimPart() {
  const std::scoped_lock lock(devices_->partsMutex_);
  hasClaim_ = devices_->sharedParts_.emplace(object_, part_).second;
  require(hasClaim_, version().invalidResource,
          "a memory object has already been created from that resource and subresource");
}

void Resource::withAccess(FunctionRef<void()> job) {
  const std::scoped_lock lock(devices_->copyMutex_);
  job();
}

void Resource::forEachRow(Direction direction, FunctionRef<void(std::byte*, size_t, size_t)> copy) {
  const auto [width, height, depth] = shape_.size;
  const size_t bytes =
      width * (shape_.type == CL_MEM_OBJECT_BUFFER ? 1 : pixelBytes(shape_.format));
  map(direction, [&](Pitched<std::byte> mapped) {
    for (size_t z = 0; z < depth; ++z)
      for (size_t y = 0; y < height; ++y)
        copy(mapped.start + z * mapped.slicePitch + y * mapped.rowPitch, (z * height + y) * bytes,
             bytes);
  });
}

void Resource::read(std::byte* bytes) {
  forEachRow(Direction::toOpenCl, [&](std::byte* row, size_t offset, size_t size) {
    std::memcpy(bytes + offset, row, size);
  });
}

void Resource::write(const std::byte* bytes) {
  forEachRow(Direction::toDirect3d, [&](std::byte* row, size_t offset, size_t size) {
    std::memcpy(row, bytes + offset, size);
  });
}

}  // namespace weft::direct3d
