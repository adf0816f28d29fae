// Samples from a thread of its own, which stops each sampled thread for a moment.
#include "os/sampling.h"

#include <windows.h>

#include <thread>
#include <utility>

#include "os/mutex.h"
#include "os/samples.h"
#include "os/thread_exit.h"

namespace weft {
namespace {

struct SampledThread {
  HANDLE handle;  // Null unless it is in the list.
  SampledThread* next;
  std::atomic<uintptr_t> entry;  // Zero outside generated code.
  std::atomic<const uintptr_t*> stackEnd;
};

constinit Mutex threadsMutex;
constinit SampledThread* threads = nullptr;
constinit thread_local SampledThread thisThread{};

void removeThisThread() {
  const std::scoped_lock lock(threadsMutex);
  SampledThread** link = &threads;
  while (*link != &thisThread) link = &(*link)->next;
  *link = thisThread.next;
  CloseHandle(std::exchange(thisThread.handle, nullptr));
}

void addThisThread() {
  thisThread.handle =
      OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT, FALSE, GetCurrentThreadId());
  if (!thisThread.handle) return;
  const std::scoped_lock lock(threadsMutex);
  thisThread.next = std::exchange(threads, &thisThread);
  callAtThreadExit<removeThisThread>();
}

// The thread is sure to have stopped only once its registers have been read.
void takeSample(const SampledThread& thread) {
  if (thread.entry == 0 || SuspendThread(thread.handle) == MAXDWORD) return;
  CONTEXT context{.ContextFlags = CONTEXT_CONTROL};
  if (GetThreadContext(thread.handle, &context) && thread.entry != 0)
    addSample(thread.entry, {context.Rip, context.Rsp, 0}, thread.stackEnd);
  ResumeThread(thread.handle);
}

[[noreturn]] void sampleForEver(HANDLE timer) {
  SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_HIGHEST);
  const LARGE_INTEGER halfMillisecond = {.QuadPart = -5000};
  while (true) {
    SetWaitableTimer(timer, &halfMillisecond, 0, nullptr, nullptr, FALSE);
    WaitForSingleObject(timer, INFINITE);
    const std::scoped_lock lock(threadsMutex);
    for (const SampledThread* thread = threads; thread; thread = thread->next) takeSample(*thread);
  }
}

}  // namespace

// Sleep would take 16 ms. MinGW's headers lack the flag for a timer that is more exact.
bool startSampling() {
  constexpr DWORD highResolution = 2;
  HANDLE timer = CreateWaitableTimerExW(nullptr, nullptr, highResolution, TIMER_ALL_ACCESS);
  if (timer) std::thread(sampleForEver, timer).detach();
  return timer != nullptr;
}

ScopedSampling::ScopedSampling(const void* entry, const void* stackEnd) {
  if (!thisThread.handle) addThisThread();
  thisThread.stackEnd = static_cast<const uintptr_t*>(stackEnd);
  thisThread.entry = reinterpret_cast<uintptr_t>(entry);
}

ScopedSampling::~ScopedSampling() { thisThread.entry = 0; }

}  // namespace weft
