#include "runtime/objects/kernel_arguments.h"

#include <cstring>

#include "runtime/images/image.h"
#include "runtime/images/sampler.h"
#include "support/error.h"
#include "support/limits.h"
#include "support/settings.h"
#include "support/sizes.h"

namespace weft {

KernelArguments::KernelArguments(const KernelInfo& kernel)
    : kernel_(&kernel),
      block_(kernel.argumentBytes),
      slots_(kernel.arguments.size()),
      objects_(kernel.arguments.size()) {
  for (size_t index = 0; index < slots_.size(); ++index) {
    const ArgumentKind kind = kernel.arguments[index].kind;
    if (kind != ArgumentKind::image && kind != ArgumentKind::sampler) continue;
    slots_[index].imageWord = imageWords_.size();
    imageWords_.emplace_back();
  }
}

void KernelArguments::store(size_t index, const void* value, Memory* object) {
  const ArgumentInfo& argument = kernel_->arguments[index];
  std::copy_n(static_cast<const std::byte*>(value), argument.size, block_.data() + argument.offset);
  objects_[index] = object;
  slots_[index].isSet = true;
  slots_[index].pointer = nullptr;
}

void KernelArguments::setValue(size_t index, const void* value) { store(index, value); }

void KernelArguments::setBuffer(size_t index, Memory* buffer) {
  const std::byte* address = buffer ? buffer->data() : nullptr;
  store(index, &address, buffer);
}

void KernelArguments::setPointer(size_t index, const void* pointer) {
  store(index, &pointer);
  slots_[index].pointer = pointer;
}

void KernelArguments::setLocal(size_t index, size_t bytes) {
  // Far beyond what a launch accepts, and small enough that the sums cannot wrap.
  constexpr size_t absurd = size_t{1} << 48;
  slots_[index].isSet = true;
  slots_[index].localBytes = std::min(bytes, absurd);
  localBytes_ = alignedLocalBytes_ = 0;
  for (size_t other = 0; other < slots_.size(); ++other) {
    const size_t size = slots_[other].localBytes;
    if (size == 0) continue;
    store(other, &alignedLocalBytes_);
    localBytes_ += size;
    // Checked mode has to tell the end of one from the start of the next.
    const size_t gap = settings().checks.any() ? 1 : 0;
    alignedLocalBytes_ += roundUp(size + gap, limits::alignment);
  }
}

void KernelArguments::setImage(size_t index, Image& image) {
  const ImageDescriptor descriptor = image.descriptor();
  store(index, &descriptor, &image);
  imageWords_[slots_[index].imageWord] = descriptor.format;
}

void KernelArguments::setSampler(size_t index, const Sampler& sampler) {
  const SamplerDescriptor descriptor = sampler.descriptor();
  store(index, &descriptor);
  imageWords_[slots_[index].imageWord] = descriptor.bits;
}

void KernelArguments::checkComplete() const {
  for (size_t index = 0; index < slots_.size(); ++index) {
    const std::string& name = kernel_->arguments[index].name;
    require(slots_[index].isSet, CL_INVALID_KERNEL_ARGS, "argument {} ({}) of {} has not been set",
            index, name, kernel_->name);
    require(!objects_[index] || objects_[index]->isLive(), CL_INVALID_MEM_OBJECT,
            "argument {} ({}) of {} is a memory object that has been released", index, name,
            kernel_->name);
  }
}

void KernelArguments::checkLocalMemory(const KernelInfo& definition) const {
  const size_t bytes = definition.localBytes + localBytes_;
  const size_t limit = settings().device.localBytes();
  require(bytes <= limit, CL_OUT_OF_RESOURCES,
          "kernel {} needs {} bytes of local memory, and the device has {}", definition.name, bytes,
          limit);
}

}  // namespace weft
