#include "random/child_process.h"

#include <fmt/format.h>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <system_error>

namespace weft::random {

// The exit status is this plus the verdict's kind, unlike any that a library gives on an error.
constexpr int firstStatus = 40;

Verdict inChildProcess(const std::function<Verdict()>& work) {
  std::array<int, 2> ends{};
  const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) {
    dup2(ends[1], STDERR_FILENO);
    const Verdict verdict = work();
    std::fputs(verdict.details.c_str(), stderr);
    _exit(firstStatus + static_cast<int>(verdict.kind));
  }

  close(ends[1]);
  std::string details;
  std::array<char, 4096> chunk{};
  for (ssize_t count = 0; (count = read(ends[0], chunk.data(), chunk.size())) > 0;)
    details.append(chunk.data(), count);
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);

  if (WIFEXITED(status) && WEXITSTATUS(status) >= firstStatus) {
    return {static_cast<Verdict::Kind>(WEXITSTATUS(status) - firstStatus), details};
  }
  if (WIFEXITED(status)) return {Verdict::Kind::crashed, details};
  if (WTERMSIG(status) == SIGALRM) return {Verdict::Kind::hung, details + "It did not finish.\n"};
  return {Verdict::Kind::crashed, fmt::format("{}{}\n", details, strsignal(WTERMSIG(status)))};
}

void limitTime(unsigned seconds) { alarm(seconds); }

std::shared_ptr<void> bytesSharedWithChildren(size_t count) {
  void* memory = mmap(nullptr, count, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return {memory, [count](void* start) { munmap(start, count); }};
}

}  // namespace weft::random
