// The COM objects that the application passes.
#pragma once

#include <unknwn.h>

#include <memory>

namespace weft::direct3d {

struct ReleaseObject {
  void operator()(IUnknown* object) const { object->Release(); }
};
template <class Interface>
using Held = std::unique_ptr<Interface, ReleaseObject>;

// Gives a call the place for a new reference, as in `device->CreateBuffer(..., Into(buffer))`.
template <class Interface>
class Into {
 public:
  explicit Into(Held<Interface>& holder) : holder_(holder) {}
  ~Into() { holder_.reset(object_); }
  operator Interface**() { return &object_; }

 private:
  Held<Interface>& holder_;
  Interface* object_ = nullptr;
};

// `object` may be any address. Null unless it is an object with that interface.
void* queryInterface(void* object, const GUID& id);

template <class Interface>
Held<Interface> as(void* object) {
  return Held<Interface>(static_cast<Interface*>(queryInterface(object, __uuidof(Interface))));
}

// Two interfaces of one object may have different addresses.
inline bool isSameObject(void* a, void* b) { return as<IUnknown>(a) == as<IUnknown>(b); }

// Fails with CL_OUT_OF_RESOURCES unless `result` is a success.
void check(HRESULT result, const char* action);

}  // namespace weft::direct3d
