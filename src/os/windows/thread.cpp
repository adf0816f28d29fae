#include "os/thread.h"

#include <windows.h>

#include "os/shared_library.h"
#include "support/windows/wide_text.h"

namespace weft {

// MinGW's import libraries lack the function.
void nameThisThread(const char* name) {
  using Describe = HRESULT WINAPI(HANDLE, const wchar_t*);
  if (void* describe = findSymbol(GetModuleHandleW(L"kernelbase.dll"), "SetThreadDescription"))
    reinterpret_cast<Describe*>(describe)(GetCurrentThread(), toUtf16(name).c_str());
}

unsigned currentCpu() {
  PROCESSOR_NUMBER cpu;
  GetCurrentProcessorNumberEx(&cpu);
  return 64 * cpu.Group + cpu.Number;
}

}  // namespace weft
