#include "random/trial.h"

#include <fmt/format.h>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstring>
#include <functional>
#include <system_error>

#include "random/generator.h"
#include "random/printer.h"
#include "support/guarded_memory.h"
#include "support/rig.h"

namespace weft::random {
namespace {

using namespace weft::test;

constexpr unsigned secondsAllowed = 120;

void write(std::byte* memory, Type type, std::span<const Value> values) {
  const size_t bytes = type.bits() / 8;
  for (size_t i = 0; i < values.size(); ++i) {
    for (unsigned component = 0; component < type.width; ++component) {
      const uint64_t bits = encode(type, values[i][component]);
      std::memcpy(memory + i * type.bytes() + component * bytes, &bits, bytes);
    }
  }
}

// Describes the first few differences.
std::string differences(const Variable& buffer, const std::byte* memory,
                        std::span<const Value> expected) {
  const Type type = buffer.type.component(0);
  std::string text;
  size_t count = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    for (unsigned component = 0; component < buffer.type.width; ++component) {
      uint64_t bits = 0;
      std::memcpy(&bits, memory + i * buffer.type.bytes() + component * type.bytes(), type.bytes());
      const Word found = decode(type, bits);
      const Word wanted = expected[i][component];
      const bool bothNan =
          type.isFloat() && std::isnan(realOf(found)) && std::isnan(realOf(wanted));
      if (found == wanted || bothNan || ++count > 4) continue;
      text += fmt::format("{}[{}]{} is {}, not {}\n", buffer.name, i,
                          buffer.type.width > 1 ? fmt::format(".s{:x}", component) : "",
                          literalText(type, found), literalText(type, wanted));
    }
  }
  return count > 4 ? fmt::format("{}and {} more in {}\n", text, count - 4, buffer.name) : text;
}

Verdict runHere(const Kernel& kernel, const Buffers& expected) {
  const Rig rig;
  const KernelHandle handle =
      rig.buildKernel(sourceOf(kernel), "-cl-std=CL3.0 -cl-fp32-correctly-rounded-divide-sqrt -w");

  // A buffer ends at the last element that may be touched, and has an unmapped page at one end.
  std::map<VariableId, GuardedMemory> memories;
  std::map<VariableId, MemHandle> buffers;
  cl_uint position = 0;
  const auto passBuffer = [&](VariableId id) {
    check(kernel.takesPointers
              ? clSetKernelArgSVMPointer(handle, position++, memories.at(id).data())
              : clSetKernelArg(handle, position++, sizeof(cl_mem), buffers[id].address()));
  };
  for (const VariableId id : kernel.functions[0].parameters) {
    const Variable& argument = kernel.variables[id];
    if (argument.space == Space::local) {
      check(clSetKernelArg(handle, position++, argument.length * argument.type.bytes(), nullptr));
      continue;
    }
    if (argument.sameAs) {
      passBuffer(*argument.sameAs);
      continue;
    }
    const size_t length = argument.length == 0 ? 1 : expected.at(id).size();
    const size_t bytes = length * argument.type.bytes();
    const auto guard = id % 3 == 0 ? GuardedMemory::Guard::before : GuardedMemory::Guard::after;
    std::byte* memory = memories.try_emplace(id, bytes, guard).first->second.data();
    write(memory, argument.type, std::span(argument.contents).first(length));
    if (argument.length == 0) {
      check(clSetKernelArg(handle, position++, bytes, memory));
    } else {
      buffers[id] = create(clCreateBuffer, rig.context, CL_MEM_USE_HOST_PTR, bytes, memory);
      passBuffer(id);
    }
  }

  const auto sizes = [&](const Size3& size) {
    Sizes result;
    result.assign(size.begin(), size.begin() + kernel.launch.dimensions);
    return result;
  };
  const auto& [dimensions, global, offset, local] = kernel.launch;
  rig.run(handle, {sizes(global), local ? sizes(*local) : Sizes(), sizes(offset)});

  // Weft works on the host's memory in place, so there is nothing to map.
  std::string details;
  for (const auto& [id, values] : expected)
    details += differences(kernel.variables[id], memories.at(id).data(), values);
  return {details.empty() ? Verdict::Kind::right : Verdict::Kind::wrong, details};
}

Verdict verdictOf(const Kernel& kernel, const Buffers& expected) {
  alarm(secondsAllowed);
  try {
    return runHere(kernel, expected);
  } catch (const std::exception& error) {
    return {Verdict::Kind::refused, std::string(error.what()) + '\n'};
  }
}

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

}  // namespace

Verdict tryOnDriver(const Kernel& kernel, const Buffers& expected) {
  return inChildProcess([&] { return verdictOf(kernel, expected); });
}

std::optional<Failure> firstFailure(uint64_t begin, uint64_t end) {
  // The child may crash, so it keeps its place where the parent can read it.
  void* shared =
      mmap(nullptr, sizeof(uint64_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw std::bad_alloc();
  uint64_t& seed = *static_cast<uint64_t*>(shared);
  const Verdict verdict = inChildProcess([&] {
    for (seed = begin; seed < end; ++seed) {
      const auto [kernel, expected] = generate(seed);
      if (Verdict own = verdictOf(kernel, expected); own.kind != Verdict::Kind::right) return own;
    }
    return Verdict{Verdict::Kind::right};
  });
  const Failure failure = {seed, verdict};
  munmap(shared, sizeof(uint64_t));
  return verdict.kind == Verdict::Kind::right ? std::nullopt : std::optional(failure);
}

}  // namespace weft::random
