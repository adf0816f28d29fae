#include "support/processes.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/usage.h"

namespace weft::test {

testing::Matcher<const std::string&> containsPattern(const std::string& pattern) {
  return testing::ContainsRegex(pattern);
}

void endProcessInTwoMinutes() { alarm(120); }

void useCacheIn(const std::string& folder) {
  unsetenv("WEFT_CACHE_SIZE");
  setenv("XDG_CACHE_HOME", folder.c_str(), 1);
}

void allowOnlyMoreMemory(size_t bytes) {
  const rlimit limit{Usage::ofProcess().mappedBytes + bytes, RLIM_INFINITY};
  setrlimit(RLIMIT_AS, &limit);
}

void confineToOneCpu() {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
}

// The size becomes the default, which the driver's own threads must not rely on.
void onThreadWithStack(size_t bytes, std::function<void()> body) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::max<size_t>(bytes, PTHREAD_STACK_MIN));
  pthread_setattr_default_np(&attributes);
  std::thread(std::move(body)).join();
}

}  // namespace weft::test
