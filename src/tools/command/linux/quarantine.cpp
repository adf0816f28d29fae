#include "tools/command/quarantine.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <stdexcept>
#include <system_error>

namespace weft {
namespace {

[[noreturn]] void answer(int pipe, const std::function<std::string()>& work) {
  constexpr unsigned patienceSeconds = 30;
  alarm(patienceSeconds);
  std::string text;
  int status = EXIT_SUCCESS;
  try {
    text = work();
  } catch (const std::exception& error) {
    text = error.what();
    status = EXIT_FAILURE;
  }
  _exit(write(pipe, text.data(), text.size()) < 0 ? EXIT_FAILURE : status);
}

}  // namespace

std::string inQuarantine(const std::function<std::string()>& work) {
  int ends[2];
  const pid_t child = pipe(ends) == 0 ? fork() : -1;
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) answer(ends[1], work);

  close(ends[1]);
  std::string text;
  char bytes[512];
  for (ssize_t count = 0; (count = read(ends[0], bytes, sizeof(bytes))) > 0;)
    text.append(bytes, count);
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFSIGNALED(status))
    throw std::runtime_error(WTERMSIG(status) == SIGALRM ? "it hangs"
                                                         : strsignal(WTERMSIG(status)));
  if (status != 0) throw std::runtime_error(text);
  return text;
}

}  // namespace weft
