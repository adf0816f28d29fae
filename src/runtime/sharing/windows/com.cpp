#include "runtime/sharing/windows/com.h"

#include <algorithm>
#include <array>

#include "os/probe.h"
#include "support/error.h"

namespace weft::direct3d {
namespace {

bool isCode(const void* address) {
  constexpr DWORD executable =
      PAGE_EXECUTE | PAGE_EXECUTE_READ | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY;
  MEMORY_BASIC_INFORMATION region;
  return VirtualQuery(address, &region, sizeof region) && region.Protect & executable;
}

// An object starts with the address of a table, which starts with IUnknown's three methods.
bool looksLikeObject(const void* object) {
  const void* table = nullptr;
  std::array<const void*, 3> methods{};
  return copyIfReadable(static_cast<void*>(&table), object, sizeof table) &&
         copyIfReadable(static_cast<void*>(&methods), table, sizeof methods) &&
         std::ranges::all_of(methods, isCode);
}

}  // namespace

void* queryInterface(void* object, const GUID& id) {
  void* found = nullptr;
  if (!looksLikeObject(object) ||
      FAILED(static_cast<IUnknown*>(object)->QueryInterface(id, &found)))
    return nullptr;
  return found;
}

void check(HRESULT result, const char* action) {
  require(SUCCEEDED(result), CL_OUT_OF_RESOURCES, "Direct3D error {:#x} prevents {}",
          static_cast<uint32_t>(result), action);
}

}  // namespace weft::direct3d
