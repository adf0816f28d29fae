#include "random/wait_text.h"

#include <fmt/format.h>

namespace weft::random {
namespace {

using fmt::format;
using enum Wait::Poll;
using enum Wait::Route;

const char* scopeOf(Space space) {
  return space == Space::local ? "memory_scope_work_group" : "memory_scope_device";
}

std::string fenceText(Space space, const char* order) {
  return format("atomic_work_item_fence(CLK_{}_MEM_FENCE, memory_order_{}, {});",
                space == Space::local ? "LOCAL" : "GLOBAL", order, scopeOf(space));
}

// Reads the uint that `flag` points to.
std::string pollText(Wait::Poll poll, Space space) {
  const std::string atomic = format("({}atomic_uint*)flag", qualifierOf(space));
  switch (poll) {
    case acquiringLoad:
    case relaxedLoad:
      return format("atomic_load_explicit({}, memory_order_{}, {})", atomic,
                    poll == relaxedLoad ? "relaxed" : "acquire", scopeOf(space));
    case addZero: return format("atomic_fetch_add({}, 0u)", atomic);
    case compareAndSwap: return "atomic_cmpxchg(flag, 0u, 0u)";
    case volatileLoad: return format("*(volatile {}uint*)flag", qualifierOf(space));
    case volatileStruct:
      return format(
          "({{ typedef struct {{ uint word[1]; }} Box; Box box = *(volatile {}Box*)flag; "
          "box.word[one - 1]; }})",
          qualifierOf(space));
  }
  return {};
}

// Leaves the flag's value in `seen`.
std::string loopText(Wait::Route route, const std::string& poll) {
  switch (route) {
    case direct: return format("while (!(seen = {}));", poll);
    case privateArray:
      return format("uint a[3] = {{0}}; do a[one] = {}; while (!a[2 - one]); seen = a[1];", poll);
    case eitherArray:
      return format(
          "uint a[2] = {{0}}, b[2] = {{0}}, *p = one ? a : b; do p[one] = {}; while (!a[one]); "
          "seen = a[1];",
          poll);
    case copiedStruct:
      return format(
          "struct {{ uint word[9]; }} a = {{0}}, b; do {{ a.word[one] = {}; b = a; }} "
          "while (!b.word[2 - one]); seen = b.word[1];",
          poll);
    case branchOnIt:
      return format("for (int done = 0; !done;) if ({0}) done = one; seen = {0};", poll);
    case nextPass: return format("for (uint next = 0; !seen; next = {}) seen = next;", poll);
    case innerLoop: return format("while (!seen) for (int k = 0; k <= one; ++k) seen |= {};", poll);
    case helperResult: return "while (!(seen = await(flag, one, 0)));";
    case helperPointer: return "while (!seen) await(flag, one, &seen);";
    case helperLoop: return "seen = await(flag, one, 0);";
  }
  return {};
}

}  // namespace

std::string waitText(const Statement& wait, std::span<const std::string> parts) {
  const Type flag = wait.expressions[1].type;
  const auto [poll, route] = wait.wait;
  const bool acquires = poll == acquiringLoad || poll == addZero;
  return format("{{ {} flag = {}; int one = {}; uint seen = 0; {} {} {} = seen; }}", flag.name(),
                parts[1], parts[2], loopText(route, pollText(poll, flag.pointsInto)),
                acquires ? "" : fenceText(flag.pointsInto, "acquire"), parts[0]);
}

std::string waitHelperText(const Statement& wait) {
  const Type flag = wait.expressions[1].type;
  const std::string poll = pollText(wait.wait.poll, flag.pointsInto);
  std::string body;
  switch (wait.wait.route) {
    case helperResult: body = format("return {};", poll); break;
    case helperPointer: body = format("*out = {}; return 0;", poll); break;
    case helperLoop: body = format("uint seen; {} return seen;", loopText(direct, poll)); break;
    default: return {};
  }
  return format("uint await({} flag, int one, uint* out) {{ {} }}\n", flag.name(), body);
}

std::string signalText(const Statement& signal, std::span<const std::string> parts) {
  const Space space = signal.expressions[0].type.pointsInto;
  if (signal.wait.poll == compareAndSwap)
    return format("{} atomic_xchg({}, {});", fenceText(space, "release"), parts[0], parts[1]);
  return format("atomic_store_explicit(({}atomic_uint*){}, {}, memory_order_release, {});",
                qualifierOf(space), parts[0], parts[1], scopeOf(space));
}

}  // namespace weft::random
