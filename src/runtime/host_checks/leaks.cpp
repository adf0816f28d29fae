// Many sound programs leave their context and its objects to the end of the process. So objects
// count as leaked only if their context was released without them, or if they have piled up.
#include "runtime/host_checks/leaks.h"

#include <map>
#include <set>
#include <unordered_map>

#include "os/generation.h"
#include "os/process.h"
#include "runtime/commands/command.h"
#include "runtime/commands/enqueue_calls.h"
#include "runtime/host_checks/host_report.h"
#include "runtime/objects/kernel.h"
#include "runtime/reports/publish.h"

namespace weft {
namespace {

// A cache or a pool holds many objects too, but few that are alike.
constexpr size_t pileOfAlike = 32;
constexpr size_t pileOfAny = 1024;

struct Held {
  CallSite site;
  const char* noun;
  const ErrorSink* context;  // Each has its own.
  bool isContext = false;
  std::string kernel;
  size_t identity = 0;  // The same for objects that are alike.
  unsigned generation = processGeneration();
};

BriefMutex mutex;
std::unordered_map<const void*, Held>& held() {
  static auto* const all = new std::unordered_map<const void*, Held>;
  return *all;
}

const char* nounOf(ObjectKind kind) {
  switch (kind) {
    case ObjectKind::context: return "context";
    case ObjectKind::queue:
    case ObjectKind::deviceQueue: return "queue";
    case ObjectKind::memory: return "memory object";
    case ObjectKind::sampler: return "sampler";
    case ObjectKind::program: return "program";
    case ObjectKind::kernel: return "kernel";
    case ObjectKind::event: return "event";
    default: return "object";
  }
}

std::vector<Report> findLeaks() {
  struct Group {
    const Held* first;
    size_t count = 0;
    bool isLeak = false;
    bool outlivesContext = false;
    std::map<size_t, size_t> byIdentity;
  };
  std::map<std::tuple<std::string_view, const void*, std::string_view>, Group> groups;
  std::set<const ErrorSink*> contexts;
  const std::scoped_lock lock(mutex);
  for (const auto& [object, one] : held())
    if (one.isContext) contexts.insert(one.context);
  for (const auto& [object, one] : held()) {
    // The child of a fork does not answer for its parent's objects.
    if (one.generation != processGeneration()) continue;
    Group& group = groups.try_emplace({one.site.function, one.site.caller, one.kernel}, Group{&one})
                       .first->second;
    group.outlivesContext |= one.context && !contexts.contains(one.context);
    group.isLeak |= ++group.count >= pileOfAny;
    group.isLeak |= ++group.byIdentity[one.identity] >= pileOfAlike || group.outlivesContext;
  }
  std::vector<Report> reports;
  for (const auto& [key, group] : groups) {
    const auto& [first, count, isLeak, outlivesContext, byIdentity] = group;
    if (!isLeak) continue;
    Report& report = reports.emplace_back(
        reportOn(first->site, ReportKind::leak,
                 fmt::format("{} {}{} from this call {} not released at exit", count, first->noun,
                             count == 1 ? "" : "s", count == 1 ? "was" : "were"),
                 first->kernel));
    report.severity = Severity::warning;
    if (outlivesContext) report.details.emplace_back("the context was released");
  }
  return reports;
}

// The application's own destructors may still release objects, so the report comes after them all.
[[gnu::destructor]] void reportLeaksLast() {
  if (!checksHost()) return;
  callAtExit([] {
    withoutFailing([] {
      for (Report& report : findLeaks()) publish(std::move(report), {});
    });
  });
}

void add(const void* object, Held description) {
  const std::scoped_lock lock(mutex);
  held().insert_or_assign(object, std::move(description));
}

}  // namespace

void noteHandedOut(Counted& object, const Handle& handle) noexcept {
  withoutFailing([&] {
    Held one = {HostCall::current(), nounOf(handle.kind), handle.errorSink,
                handle.kind == ObjectKind::context};
    if (handle.kind == ObjectKind::event) {
      if (const Command* command = static_cast<Event&>(object).command())
        one.site.function = callThatEnqueues(command->type());
    } else if (handle.kind == ObjectKind::kernel) {
      const auto& kernel = static_cast<const Kernel&>(object);
      one.kernel = kernel.info().name;
      one.identity = std::hash<std::string_view>()(kernel.program().source().decoded);
    } else if (handle.kind == ObjectKind::memory) {
      one.identity = static_cast<const Memory&>(object).size();
    } else if (handle.kind == ObjectKind::program) {
      const std::string_view source = static_cast<const Program&>(object).source().decoded;
      one.identity = source.empty() ? std::hash<const void*>()(&object)
                                    : std::hash<std::string_view>()(source);
    }
    add(&object, std::move(one));
  });
}

void noteHandedOut(const void* allocation, const Context& context) noexcept {
  withoutFailing([&] { add(allocation, {HostCall::current(), "allocation", &context.errors()}); });
}

void noteLastRelease(const void* object) noexcept {
  const std::scoped_lock lock(mutex);
  held().erase(object);
}

}  // namespace weft
