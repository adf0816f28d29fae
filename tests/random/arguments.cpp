#include "random/arguments.h"

#include <cstring>

namespace weft::random {
namespace {

using namespace weft::test;

void write(std::byte* memory, Type type, std::span<const Value> values) {
  const size_t bytes = type.bits() / 8;
  for (size_t i = 0; i < values.size(); ++i) {
    for (unsigned component = 0; component < type.width; ++component) {
      const uint64_t bits = encode(type, values[i][component]);
      std::memcpy(memory + i * type.bytes() + component * bytes, &bits, bytes);
    }
  }
}

cl_mem createImage(cl_context context, const Variable& variable, std::byte* memory) {
  constexpr std::array<cl_channel_order, 3> orders = {CL_R, CL_RG, CL_RGBA};
  constexpr std::array<cl_channel_type, 6> integers = {CL_SIGNED_INT8,  CL_UNSIGNED_INT8,
                                                       CL_SIGNED_INT16, CL_UNSIGNED_INT16,
                                                       CL_SIGNED_INT32, CL_UNSIGNED_INT32};
  constexpr std::array<cl_mem_object_type, 4> shapes = {
      CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D,
      CL_MEM_OBJECT_IMAGE2D_ARRAY};
  const Type pixel = variable.type;
  const cl_image_format format = {
      orders[pixel.width / 2],
      pixel.isFloat() ? CL_FLOAT : integers[static_cast<int>(pixel.scalar)]};
  const auto [width, height, depth] = variable.image->size;
  const cl_image_desc description = {shapes[static_cast<int>(variable.image->shape)], width, height,
                                     depth, depth};
  return create(clCreateImage, context, CL_MEM_USE_HOST_PTR, &format, &description, memory);
}

}  // namespace

Arguments::Arguments(const Rig& rig, cl_kernel handle, const Kernel& kernel,
                     const Buffers& expected)
    : context_(rig.context), handle_(handle), kernel_(kernel) {
  for (const VariableId id : kernel.functions[0].parameters) {
    const Variable& argument = kernel.variables[id];
    if (argument.space == Space::local) {
      pass(argument.length * argument.type.bytes(), nullptr);
    } else if (argument.sampler) {
      passSampler(*argument.sampler);
    } else if (argument.sameAs) {
      passAlias(argument, expected.at(*argument.sameAs).size());
    } else {
      passContents(id, argument.length == 0 ? 1 : expected.at(id).size());
    }
  }
}

void Arguments::pass(size_t bytes, const void* value) {
  check(clSetKernelArg(handle_, position_++, bytes, value));
}

void Arguments::passBuffer(cl_mem buffer, const std::byte* memory) {
  if (kernel_.takesPointers) {
    check(clSetKernelArgSVMPointer(handle_, position_++, memory));
  } else {
    pass(sizeof(cl_mem), &buffer);
  }
}

// `length` is that of the whole buffer. If it ends before the alias begins, the alias is unused.
void Arguments::passAlias(const Variable& alias, size_t length) {
  cl_mem buffer = objects_.at(*alias.sameAs);
  const size_t shift = alias.shift < length ? alias.shift : 0;
  const cl_buffer_region region = {shift * alias.type.bytes(),
                                   (length - shift) * alias.type.bytes()};
  if (shift != 0 && !kernel_.takesPointers) {
    buffer = subBuffers_.emplace_back(
        create(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region));
  }
  passBuffer(buffer, memoryOf(*alias.sameAs) + region.origin);
}

void Arguments::passContents(VariableId id, size_t length) {
  const Variable& argument = kernel_.variables[id];
  const size_t bytes = length * argument.type.bytes();
  const auto guard = id % 3 == 0 ? GuardedMemory::Guard::before : GuardedMemory::Guard::after;
  std::byte* memory = memories_.try_emplace(id, bytes, guard).first->second.data();
  write(memory, argument.type, std::span(argument.contents).first(length));
  if (argument.length == 0) {
    pass(bytes, memory);
  } else if (argument.image) {
    objects_[id] = createImage(context_, argument, memory);
    pass(sizeof(cl_mem), objects_[id].address());
  } else {
    objects_[id] = create(clCreateBuffer, context_, CL_MEM_USE_HOST_PTR, bytes, memory);
    passBuffer(objects_[id], memory);
  }
}

void Arguments::passSampler(Sampler sampler) {
  constexpr std::array<cl_addressing_mode, 5> modes = {CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE,
                                                       CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT,
                                                       CL_ADDRESS_MIRRORED_REPEAT};
  samplers_.emplace_back(create(clCreateSampler, context_, sampler.isNormalized,
                                modes[static_cast<int>(sampler.addressing)], CL_FILTER_NEAREST));
  pass(sizeof(cl_sampler), samplers_.back().address());
}

}  // namespace weft::random
