#include "machine/mock_machine.h"

#include <dlfcn.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include <cerrno>

#include "support/linux/fork.h"

namespace weft::test {
namespace {

// Never destroyed, since the driver's threads outlive the test.
struct State {
  std::map<std::string, std::string> files;
  unsigned cpuCount;
  CpuSet permitted;

  std::mutex mutex;
  std::map<pid_t, CpuSet> maskOfThread;
  std::set<CpuSet> masks;
};
State* state = nullptr;

pid_t threadId() { return static_cast<pid_t>(syscall(SYS_gettid)); }

CpuSet cpusWhere(unsigned count, const std::function<bool(unsigned)>& holds) {
  CpuSet cpus;
  for (unsigned cpu = 0; cpu < count; ++cpu)
    if (holds(cpu)) cpus.insert(cpu);
  return cpus;
}

std::string listOf(const CpuSet& cpus) { return fmt::to_string(fmt::join(cpus, ",")); }

std::map<std::string, std::string> filesOf(const MockMachine& machine) {
  std::map<std::string, std::string> files = {
      {"/proc/self/cgroup", "0::/job"},
      {"/proc/self/mountinfo", "30 1 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw"},
      {"/sys/fs/cgroup/job/cpu.max", machine.quota},
      {"/sys/devices/system/node/online", fmt::format("0-{}", MockMachine::nodes - 1)}};
  for (const unsigned cpu : state->permitted) {
    const std::string folder = fmt::format("/sys/devices/system/cpu/cpu{}/", cpu);
    files[folder + fmt::format("node{}/cpulist", cpu % MockMachine::nodes)] =
        listOf(machine.nodeOf(cpu));
    files[folder + "topology/thread_siblings_list"] = listOf(machine.coreOf(cpu));
    for (unsigned level = 1; level <= 3; ++level) {
      const std::string cache = folder + fmt::format("cache/index{}/", level - 1);
      files[cache + "level"] = std::to_string(level);
      files[cache + "size"] = "16384K";
      files[cache + "shared_cpu_list"] =
          listOf(level == 3 ? machine.cacheOf(cpu) : machine.coreOf(cpu));
    }
  }
  return files;
}

CpuSet affinityOf(pid_t thread) {
  const std::scoped_lock lock(state->mutex);
  const auto own = state->maskOfThread.find(thread);
  return own == state->maskOfThread.end() ? state->permitted : own->second;
}

template <class Function>
Function* original(Function&, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

int refuse(int error) {
  errno = error;
  return -1;
}

}  // namespace

CpuSet MockMachine::allCpus() const {
  return cpusWhere(2 * cores(), [](unsigned) { return true; });
}

CpuSet MockMachine::nodeOf(unsigned cpu) const {
  return cpusWhere(2 * cores(), [&](unsigned other) { return other % nodes == cpu % nodes; });
}

CpuSet MockMachine::cacheOf(unsigned cpu) const {
  constexpr unsigned caches = nodes * cachesInNode;
  return cpusWhere(2 * cores(), [&](unsigned other) { return other % caches == cpu % caches; });
}

CpuSet MockMachine::coreOf(unsigned cpu) const { return {cpu % cores(), cpu % cores() + cores()}; }

void MockMachine::run(const std::function<void()>& test) const {
  inFreshProcess([&] {
    state = new State{{}, 2 * cores(), permitted.empty() ? allCpus() : permitted};
    state->files = filesOf(*this);
    test();
    const testing::TestResult& result =
        *testing::UnitTest::GetInstance()->current_test_info()->result();
    for (int i = 0; i < result.total_part_count(); ++i) std::cerr << result.GetTestPartResult(i);
    return !result.Failed();
  });
}

CpuSet affinityOfThisThread() { return affinityOf(threadId()); }

std::set<CpuSet> masksSoFar() {
  const std::scoped_lock lock(state->mutex);
  return state->masks;
}

}  // namespace weft::test

using namespace weft::test;

// What std::ifstream calls.
FILE* fopen64(const char* path, const char* mode) {
  const std::string_view name = path;
  if (!state || !(name.starts_with("/sys/") || state->files.contains(path)))
    return original(fopen64, "fopen64")(path, mode);
  if (!state->files.contains(path)) return nullptr;
  const std::string& text = state->files.at(path);
  const int file = memfd_create("mock", MFD_CLOEXEC);
  EXPECT_EQ(pwrite(file, text.data(), text.size(), 0), std::ssize(text));
  return fdopen(file, mode);
}

int sched_getaffinity(pid_t thread, size_t bytes, cpu_set_t* mask) noexcept {
  if (!state) return original(sched_getaffinity, "sched_getaffinity")(thread, bytes, mask);
  if (bytes * 8 < state->cpuCount) return refuse(EINVAL);
  CPU_ZERO_S(bytes, mask);
  for (const unsigned cpu : affinityOf(thread ? thread : threadId())) CPU_SET_S(cpu, bytes, mask);
  return 0;
}

int sched_setaffinity(pid_t thread, size_t bytes, const cpu_set_t* mask) noexcept {
  if (!state) return original(sched_setaffinity, "sched_setaffinity")(thread, bytes, mask);
  const CpuSet cpus =
      cpusWhere(state->cpuCount, [&](unsigned cpu) { return CPU_ISSET_S(cpu, bytes, mask); });
  if (cpus.empty()) return refuse(EINVAL);
  const std::scoped_lock lock(state->mutex);
  state->maskOfThread[thread ? thread : threadId()] = cpus;
  if (cpus != state->permitted) state->masks.insert(cpus);
  return 0;
}

// Workers ask as they spin, so this takes no lock and ignores their own masks.
int sched_getcpu() noexcept {
  return state ? threadId() % state->cpuCount : original(sched_getcpu, "sched_getcpu")();
}
