#include "support/rig.h"

#include <fmt/format.h>

#include <stdexcept>

#include "support/environment.h"

namespace weft::test {

// Tests leave the user's cache alone. Those of the cache itself undo this, in a process of their
// own.
[[maybe_unused]] const bool cacheIsOff = setVariable("WEFT_CACHE_SIZE", "0");
[[maybe_unused]] const bool stepsAreVerified = setDefault("WEFT_VERIFY", "1");

Rig::Rig(unsigned platformIndex) {
  std::vector<cl_platform_id> platforms(platformIndex + 1);
  check(clGetPlatformIDs(platforms.size(), platforms.data(), nullptr));
  platform = platforms.back();
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, nullptr));
  const auto collect = [](const char* message, const void*, size_t, void* self) {
    auto& rig = *static_cast<Rig*>(self);
    const std::scoped_lock lock(rig.messagesMutex_);
    if (rig.keepsMessages_) rig.messages_.emplace_back(message);
  };
  context = create(clCreateContext, nullptr, 1, &device, +collect, this);
  queue = create(clCreateCommandQueueWithProperties, context, device, nullptr);
}

std::vector<std::string> Rig::messages() const {
  const std::scoped_lock lock(messagesMutex_);
  return messages_;
}

std::string Rig::lastMessage() const {
  const std::scoped_lock lock(messagesMutex_);
  return messages_.empty() ? "" : messages_.back();
}

void Rig::stopKeepingMessages() {
  const std::scoped_lock lock(messagesMutex_);
  keepsMessages_ = false;
}

ProgramHandle Rig::createProgram(const std::string& source) const {
  const char* text = source.data();
  const size_t length = source.size();
  return create(clCreateProgramWithSource, context, 1, &text, &length);
}

ProgramHandle Rig::buildProgram(const std::string& source, const std::string& options) const {
  ProgramHandle program = createProgram(source);
  const cl_int status = clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) throw std::runtime_error(buildLog(program));
  checkCall(status);
  return program;
}

std::string Rig::buildLog(cl_program program) const {
  return info<std::string>(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
}

std::string Rig::binaryOf(cl_program program) {
  std::string binary(info<size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), '\0');
  char* start = binary.data();
  check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(start), &start, nullptr));
  return binary;
}

ProgramHandle Rig::loadBinary(const std::string& binary) const {
  const size_t size = binary.size();
  const auto* start = reinterpret_cast<const unsigned char*>(binary.data());
  return create(clCreateProgramWithBinary, context, 1, &device, &size, &start, nullptr);
}

KernelHandle Rig::buildKernel(const std::string& source, const std::string& options) const {
  KernelHandle kernel;
  checkCall(clCreateKernelsInProgram(buildProgram(source, options), 1, kernel.out(), nullptr));
  return kernel;
}

MemHandle Rig::createBuffer(size_t bytes, const void* contents) const {
  const cl_mem_flags flags = CL_MEM_READ_WRITE | (contents ? CL_MEM_COPY_HOST_PTR : 0);
  cl_int status = CL_SUCCESS;
  MemHandle buffer = clCreateBuffer(context, flags, bytes, const_cast<void*>(contents), &status);
  checkCall(status);
  return buffer;
}

void Rig::runWith(cl_kernel kernel, const Range& range,
                  const std::vector<Argument>& arguments) const {
  std::vector<MemHandle> buffers(arguments.size());
  for (cl_uint i = 0; i < arguments.size(); ++i) {
    Argument argument = arguments[i];
    if (argument.inBuffer) {
      buffers[i] = createBuffer(argument.bytes, argument.value);
      argument = describe(buffers[i]);
    }
    checkCall(clSetKernelArg(kernel, i, argument.bytes, argument.value));
  }

  EventHandle done;
  checkCall(clEnqueueNDRangeKernel(queue, kernel, range.global.size(), range.offset.orNull(),
                                   range.global.orNull(), range.local.orNull(), 0, nullptr,
                                   done.out()));
  checkCall(clFinish(queue));
  checkCall(info<cl_int>(clGetEventInfo, done, CL_EVENT_COMMAND_EXECUTION_STATUS));

  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].copyBack) readInto(buffers[i], arguments[i].bytes, arguments[i].copyBack);
  }
}

void Rig::readInto(cl_mem buffer, size_t bytes, void* destination) const {
  checkCall(
      clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, destination, 0, nullptr, nullptr));
}

void Rig::checkCall(cl_int status) const {
  if (status == CL_SUCCESS) return;
  throw std::runtime_error(fmt::format("OpenCL error {}: {}", status, lastMessage()));
}

}  // namespace weft::test
