#include "tools/command/child_process.h"

#include <fmt/format.h>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "tools/cli/command_line.h"

namespace weft {
namespace {

std::vector<char*> argvOf(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

[[noreturn]] void stopUnstarted(const std::string& program, int error) {
  throw Stop(error == ENOENT ? exitNotFound : exitCannotRun,
             fmt::format("cannot run {}: {}", program, std::strerror(error)));
}

// Passes on the signals that were sent to this process alone. A terminal signals the child itself.
int await(pid_t child, const sigset_t& signals) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t info{};
    if (sigwaitinfo(&signals, &info) > 0 && info.si_signo != SIGCHLD && info.si_code != SI_KERNEL)
      kill(child, info.si_signo);
  }
  return status;
}

}  // namespace

void becomeProcess(const std::vector<std::string>& words) {
  const std::vector<char*> argv = argvOf(words);
  execvp(argv[0], argv.data());
  stopUnstarted(argv[0], errno);
}

int runProcess(const std::vector<std::string>& words) {
  const std::vector<char*> argv = argvOf(words);
  // A program that is interrupted still gets its report.
  sigset_t signals;
  sigset_t original;
  sigemptyset(&signals);
  for (const int number : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM}) sigaddset(&signals, number);
  sigprocmask(SIG_BLOCK, &signals, &original);
  std::signal(SIGCHLD, SIG_DFL);  // If it is ignored, the status is lost.

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawnattr_setsigmask(&attributes, &original);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], nullptr, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) stopUnstarted(argv[0], error);

  const int status = await(child, signals);
  sigprocmask(SIG_SETMASK, &original, nullptr);
  if (WIFEXITED(status)) return WEXITSTATUS(status);
  fmt::print(stderr, "weft: {} was ended by a signal: {}\n", argv[0], strsignal(WTERMSIG(status)));
  return exitBySignal + WTERMSIG(status);
}

}  // namespace weft
