// A context and a queue on the device, and short ways to build and run kernels there:
//
//   std::vector<int> values = {1, 2, 3};
//   run("kernel void add(global int* a, int n) { a[get_global_id(0)] += n; }", {3}, values, 10);
//
// Whatever fails throws, with the build log or the driver's last message.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "support/handle.h"

namespace weft::test {

// One number for each dimension, or none for a null pointer.
struct Sizes : std::vector<size_t> {
  Sizes() = default;
  template <std::integral... T>
  Sizes(T... sizes) : std::vector<size_t>{static_cast<size_t>(sizes)...} {}
  const size_t* orNull() const { return empty() ? nullptr : data(); }
};

// {64} is 64 work-items, {64, 16} has them in groups of 16, and {{8, 6}, {4, 3}} is a plane.
struct Range {
  Sizes global;
  Sizes local;
  Sizes offset;
};

// An argument in local memory.
struct LocalBytes {
  size_t size;
};

class Rig {
 public:
  explicit Rig(unsigned platformIndex = 0);

  // What the context's callback has been sent, oldest first.
  std::vector<std::string> messages() const;
  std::string lastMessage() const;
  // The callback then allocates nothing.
  void stopKeepingMessages();

  ProgramHandle createProgram(const std::string& source) const;
  ProgramHandle buildProgram(const std::string& source, const std::string& options = "") const;
  std::string buildLog(cl_program program) const;
  static std::string binaryOf(cl_program program);
  // The program has yet to be built or linked.
  ProgramHandle loadBinary(const std::string& binary) const;
  // The source has one kernel.
  KernelHandle buildKernel(const std::string& source,
                           const std::string& options = "-cl-std=CL3.0") const;

  MemHandle createBuffer(size_t bytes, const void* contents = nullptr) const;
  template <typename T>
  MemHandle bufferOf(const std::vector<T>& values) const {
    return createBuffer(values.size() * sizeof(T), values.data());
  }
  template <typename T>
  std::vector<T> read(cl_mem buffer) const {
    std::vector<T> values(info<size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE) / sizeof(T));
    readInto(buffer, values.size() * sizeof(T), values.data());
    return values;
  }

  // Runs a kernel and waits for it. A std::vector is copied to a buffer, and back afterwards unless
  // it is const or a temporary. LocalBytes, handles and plain values are passed as they are.
  template <typename... Arguments>
  void run(cl_kernel kernel, const Range& range, Arguments&&... arguments) const {
    runWith(kernel, range, {describe(std::forward<Arguments>(arguments))...});
  }
  template <typename... Arguments>
  void run(const std::string& source, const Range& range, Arguments&&... arguments) const {
    run(buildKernel(source).get(), range, std::forward<Arguments>(arguments)...);
  }

 private:
  // These come before the context, whose callback uses them until it is released.
  mutable std::mutex messagesMutex_;
  std::vector<std::string> messages_;
  bool keepsMessages_ = true;

 public:
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  ContextHandle context;
  QueueHandle queue;

 private:
  struct Argument {
    size_t bytes;
    const void* value;
    bool inBuffer = false;
    void* copyBack = nullptr;
  };

  template <typename T>
  static Argument describe(const T& value) {
    return {sizeof(T), &value};  // NOLINT(bugprone-sizeof-expression): a handle is a pointer.
  }
  template <typename T>
  static Argument describe(const std::vector<T>& values) {
    return {values.size() * sizeof(T), values.data(), true};
  }
  template <typename T>
  static Argument describe(std::vector<T>& values) {
    return {values.size() * sizeof(T), values.data(), true, values.data()};
  }
  static Argument describe(LocalBytes local) { return {local.size, nullptr}; }

  void runWith(cl_kernel kernel, const Range& range, const std::vector<Argument>& arguments) const;
  void readInto(cl_mem buffer, size_t bytes, void* destination) const;
  void checkCall(cl_int status) const;
};

}  // namespace weft::test
