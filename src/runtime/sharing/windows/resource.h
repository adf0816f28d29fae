// A subresource, or a plane of a surface, as the original of a memory object.
#pragma once

#include <CL/cl_d3d11.h>
#include <CL/cl_dx9_media_sharing.h>

#include <atomic>

#include "exec/transfer.h"
#include "runtime/sharing/original.h"
#include "runtime/sharing/windows/devices.h"

namespace weft::direct3d {

class Resource : public sharing::Original {
 public:
  ~Resource() override;

  const Version& version() const { return devices_->version(); }
  // As the application gave them.
  void* object() const { return object_; }
  cl_uint part() const { return part_; }

  sharing::MemoryShape shape() const final { return shape_; }
  void withAccess(FunctionRef<void()> job) final;
  void read(std::byte* bytes) final;
  void write(const std::byte* bytes) final;

  // By the calls that have been made, whether or not their commands have run.
  std::atomic<bool> isAcquired = false;

 protected:
  Resource(std::shared_ptr<Devices> devices, void* object, cl_uint part,
           const sharing::MemoryShape& shape)
      : devices_(std::move(devices)), object_(object), part_(part), shape_(shape) {}

  // Fails if another memory object that has done this stands for the same part.
  void claimPart();

  enum class Direction { toOpenCl, toDirect3d };
  using Visit = FunctionRef<void(Pitched<std::byte>)>;

 private:
  // Gives `visit` the part's bytes, to read all of them or to write all of them.
  virtual void map(Direction direction, Visit visit) = 0;
  void forEachRow(Direction direction,
                  FunctionRef<void(std::byte* row, size_t offset, size_t bytes)> copy);

  std::shared_ptr<Devices> devices_;
  void* object_;
  cl_uint part_;
  sharing::MemoryShape shape_;
  bool hasClaim_ = false;
};

// Each fails as its clCreateFrom* call does. `devices` are of Direct3D 10 or 11 for the first, and
// `type` is that of a buffer, or of a 2D or 3D image.
std::unique_ptr<Resource> openSubresource(const std::shared_ptr<Devices>& devices,
                                          cl_mem_object_type type, void* object,
                                          cl_uint subresource);

class Surface : public Resource {
 public:
  static std::unique_ptr<Surface> open(const std::shared_ptr<Devices>& devices,
                                       cl_dx9_media_adapter_type_khr adapterType,
                                       const cl_dx9_surface_info_khr* info, cl_uint plane);

  void checkUsable() const override;

  cl_dx9_media_adapter_type_khr adapterType = 0;
  cl_dx9_surface_info_khr info{};

 protected:
  using Resource::Resource;
};

// The property that takes such an adapter, or zero if there is no such type.
cl_context_properties propertyFor(cl_dx9_media_adapter_type_khr adapterType);

}  // namespace weft::direct3d
