// What all OpenCL objects share: a handle that the loader can dispatch on, and reference counts.
#pragma once

#include <CL/cl.h>

#include <atomic>
#include <cstdint>
#include <new>
#include <utility>

#include "runtime/host_checks/host_call.h"
#include "runtime/host_checks/leaks.h"
#include "runtime/objects/error_sink.h"

namespace weft {

struct DispatchTable;
extern const DispatchTable dispatchTable;  // Defined in icd/; only its address is used below that.

enum class ObjectKind : uint32_t {
  destroyed,
  platform,
  device,
  context,
  queue,
  memory,
  sampler,
  program,
  kernel,
  event,
  semaphore,
  commandBuffer,
  mutableCommand,
  deviceQueue,
};

// What every handle points to. Loaders require the first two fields to be where they are.
struct Handle {
  bool isLive() const { return dispatch == &dispatchTable && kind != ObjectKind::destroyed; }

  static inline std::atomic<void*> loaderDataOfPlatform = nullptr;

  const DispatchTable* dispatch = &dispatchTable;
  void* loaderData = loaderDataOfPlatform.load(std::memory_order_relaxed);
  ObjectKind kind = ObjectKind::destroyed;
  const ErrorSink* errorSink = nullptr;  // That of the object's context, if it has one.
};

template <ObjectKind Kind>
struct HandleOf : Handle {
  static constexpr ObjectKind expectedKind = Kind;
};

}  // namespace weft

// NOLINTBEGIN(bugprone-reserved-identifier): the OpenCL headers choose these names.
struct _cl_platform_id : weft::HandleOf<weft::ObjectKind::platform> {};
struct _cl_device_id : weft::HandleOf<weft::ObjectKind::device> {};
struct _cl_context : weft::HandleOf<weft::ObjectKind::context> {};
struct _cl_command_queue : weft::HandleOf<weft::ObjectKind::queue> {};
struct _cl_mem : weft::HandleOf<weft::ObjectKind::memory> {};
struct _cl_sampler : weft::HandleOf<weft::ObjectKind::sampler> {};
struct _cl_program : weft::HandleOf<weft::ObjectKind::program> {};
struct _cl_kernel : weft::HandleOf<weft::ObjectKind::kernel> {};
struct _cl_event : weft::HandleOf<weft::ObjectKind::event> {};
struct _cl_semaphore_khr : weft::HandleOf<weft::ObjectKind::semaphore> {};
struct _cl_command_buffer_khr : weft::HandleOf<weft::ObjectKind::commandBuffer> {};
struct _cl_mutable_command_khr : weft::HandleOf<weft::ObjectKind::mutableCommand> {};
// NOLINTEND(bugprone-reserved-identifier)

namespace weft {

// Lives while the application or the driver holds a reference. The two are counted apart, so that
// a surplus release by the application cannot take away one of the driver's.
class Counted {
 public:
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;

  static void* operator new(size_t size);
  static void* operator new(size_t size, std::align_val_t alignment);
  // In checked mode, the memory goes into quarantine.
  static void operator delete(void* block);
  static void operator delete(void* block, std::align_val_t alignment);

  void addReference() { counts_.fetch_add(1, std::memory_order_relaxed); }
  // For a caller who holds a reference, to an object that no thread without one can find. If it is
  // the only one, this saves an atomic operation, as dropping the last does.
  void shareReference() {
    if (counts_.load(std::memory_order_acquire) == 1)
      counts_.store(2, std::memory_order_relaxed);
    else
      addReference();
  }
  void dropReference() {
    if (counts_.load(std::memory_order_acquire) == 1 ||
        counts_.fetch_sub(1, std::memory_order_acq_rel) == 1)
      delete this;
  }

  cl_uint applicationCount() const { return counts_.load(std::memory_order_relaxed) >> 32; }
  void retain() { counts_.fetch_add(applicationUnit, std::memory_order_relaxed); }
  // Fails with `invalidCode` if the application holds no reference.
  void release(cl_int invalidCode);

 protected:
  Counted() = default;
  virtual ~Counted() = default;

 private:
  static constexpr uint64_t applicationUnit = uint64_t{1} << 32;

  // The application's count lies above the driver's, which starts with the one that make() adopts.
  std::atomic<uint64_t> counts_ = 1;
};

// A pointer to an object converts to its handle, such as cl_mem for Object<_cl_mem>.
template <class HandleStruct>
class Object : public Counted, public HandleStruct {
 public:
  using HandleType = HandleStruct*;

  HandleType handle() { return this; }

 protected:
  Object() { this->kind = HandleStruct::expectedKind; }
  // Volatile, or the store is dropped as dead. It lets most uses of a stale handle be refused.
  ~Object() override { const_cast<volatile ObjectKind&>(this->Handle::kind) = {}; }
};

// One of the driver's references.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(T* object) : object_(object) {
    if (object_) object_->addReference();
  }
  Ref(T& object) : Ref(&object) {}
  Ref(const Ref& other) : Ref(other.object_) {}
  Ref(Ref&& other) noexcept : object_(other.detach()) {}
  template <class Derived>
  Ref(Ref<Derived> other) : object_(other.detach()) {}
  ~Ref() {
    if (object_) object_->dropReference();
  }
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }

  // Takes over a reference that is already counted; detach() gives one up without dropping it.
  static Ref adopt(T* object) {
    Ref result;
    result.object_ = object;
    return result;
  }
  T* detach() { return std::exchange(object_, nullptr); }

  T* get() const { return object_; }
  T& operator*() const { return *object_; }
  T* operator->() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }
  bool operator==(const Ref&) const = default;

 private:
  T* object_ = nullptr;
};

template <class T, class... Arguments>
Ref<T> make(Arguments&&... arguments) {
  return Ref<T>::adopt(new T(std::forward<Arguments>(arguments)...));
}

// Gives the application a reference of its own.
template <class T>
T::HandleType handOut(const Ref<T>& object) {
  object->retain();
  if (checksHost()) [[unlikely]]
    noteHandedOut(*object, *object);
  return object.get();
}

}  // namespace weft
