#include "runtime/host_checks/command_checks.h"

#include <CL/cl_gl.h>

#include "os/probe.h"
#include "runtime/host_checks/host_report.h"
#include "runtime/host_checks/leaks.h"
#include "runtime/host_checks/operands.h"
#include "runtime/host_checks/quarantine.h"
#include "runtime/host_checks/unmapped_writes.h"
#include "runtime/reports/publish.h"
#include "weft/cl_newer.h"

namespace weft {
namespace {

using Pointer = OrderedCommand::Pointer;

// None if the application has given the memory back to the system.
std::optional<Digest> digestOf(const Footprint& area) {
  if (!isMapped(area.bytes.start, area.extent())) return std::nullopt;
  Digest all{};
  for (size_t z = 0; z < area.region[2]; ++z)
    for (size_t y = 0; y < area.region[1]; ++y) {
      const std::byte* row = area.bytes.start + z * area.bytes.slicePitch + y * area.bytes.rowPitch;
      all[0] =
          all[0] * 31 + weft::digestOf({reinterpret_cast<const char*>(row), area.region[0]})[0];
    }
  return all;
}

bool mayWriteTo(const CommandTrace& command, const Operand& source) {
  return command.writesAnywhere || std::ranges::any_of(command.operands, [&](const Operand& own) {
           return own.mayWrite && own.overlaps(source);
         });
}

bool mayConflict(const CommandTrace& a, const CommandTrace& b) {
  return std::ranges::any_of(a.operands, [&](const Operand& own) {
    return mayWriteTo(b, own) || (own.mayWrite && std::ranges::any_of(b.operands, [&](auto& other) {
                                    return own.overlaps(other);
                                  }));
  });
}

bool callsApplication(cl_command_type type) {
  return type == CL_COMMAND_NATIVE_KERNEL || type == CL_COMMAND_SVM_FREE;
}

// What all contexts share, since they share the host's memory. It is used under one lock.
class Checker {
 public:
  void enqueued(Command& command, bool isBlocking);
  void started(OrderedCommand& command);
  void ended(OrderedCommand& command, bool hasRun);
  void learnt(const CommandOrder::Commands& ended);
  // The bytes may soon belong to something else.
  void forget(const Footprint& area);
  void checkUnused(const Footprint& allocation);

  CommandOrder order;
  UnmappedWrites unmapped;
  std::vector<Pointer> mappings;  // The map commands whose unmap has not been enqueued.
  std::vector<Report> found;
  unsigned queues = 0;  // That were ever made. One that is out of order counts as several.

 private:
  void watchSource(OrderedCommand& command, Context& context) const;
  void checkSource(OrderedCommand& command);
  void checkUnchanged(const OrderedCommand& command, const Operand& operand);
  void compare(const OrderedCommand& command, const OrderedCommand::Rival& rival);
};

// Reports are sent with the lock free, since that calls the application.
void withChecker(const ErrorSink& errors, FunctionRef<void(Checker&)> work) {
  static BriefMutex mutex;
  static auto* const checker = new Checker;
  std::vector<Report> found;
  {
    const std::scoped_lock lock(mutex);
    work(*checker);
    found.swap(checker->found);
  }
  for (Report& report : found) publish(std::move(report), errors);
}

// The source is a transfer's first operand. It is watched if only the host can change it.
void Checker::watchSource(OrderedCommand& command, Context& context) const {
  if (!command.kernel.empty() || command.operands.size() != 2) return;
  const Operand& source = command.operands.front();
  if (source.needsUnmapping || !context.svm().find(source.area.bytes.start).empty()) return;
  if (std::ranges::none_of(order.pending(),
                           [&](const Pointer& other) { return mayWriteTo(*other, source); }))
    command.sourceDigest = digestOf(source.area);
}

void Checker::checkSource(OrderedCommand& command) {
  if (!command.sourceDigest || digestOf(command.operands.front().area) == command.sourceDigest)
    return;
  command.sourceDigest.reset();
  found.push_back(command.report(
      ReportKind::changedSource,
      "the source of a non-blocking transfer was changed or freed before the host waited for it"));
}

void Checker::checkUnchanged(const OrderedCommand& command, const Operand& operand) {
  const std::optional<UnmappedWrites::Kind> kind = unmapped.beginUse(command, operand);
  if (!kind) return;
  const bool isSvm = kind == UnmappedWrites::Kind::svm;
  found.push_back(command.report(
      isSvm ? ReportKind::unmappedSvm : ReportKind::unmappedBuffer,
      fmt::format("{} of {} is {} that the host wrote to without mapping it", operand.name,
                  command.noun(), isSvm ? "coarse-grained SVM" : "a buffer")));
}

void Checker::enqueued(Command& command, bool isBlocking) {
  const Pointer& own = command.trace();
  if (own->writesAnywhere || !command.memoryUse().sharedMemories().empty()) unmapped.giveUp();
  for (const Pointer& other : order.pending())
    if (other->sourceDigest && mayWriteTo(*own, other->operands.front()))
      other->sourceDigest.reset();
  if (!isBlocking) watchSource(*own, command.context());

  for (const Pointer& other : order.add(own)) {
    if (other->mayBeOrderedByAtomics || !mayConflict(*own, *other)) continue;
    own->rivals.push_back({other, false});
    if (!other->hasEnded) other->rivals.push_back({own, false});
  }
  if (own->role == CommandTrace::Role::map) {
    checkUnchanged(*own, own->operands.front());
    mappings.push_back(own);
  } else if (own->role == CommandTrace::Role::other && own->gates.empty() && !own->hasHiddenOrder) {
    for (const Pointer& map : mappings) own->rivals.push_back({map, true});
  }
  own->wantsAccesses = queues > 1 || !own->rivals.empty();
}

void Checker::started(OrderedCommand& command) {
  checkSource(command);
  if (command.role != CommandTrace::Role::other) return;
  for (const Operand& operand : command.operands) {
    checkUnchanged(command, operand);
    if (isInFreedAllocation(operand.area.bytes.start))
      found.push_back(command.report(ReportKind::useAfterRelease,
                                     fmt::format("{} of {} is shared memory that has been freed",
                                                 operand.name, command.noun())));
  }
}

void Checker::compare(const OrderedCommand& command, const OrderedCommand::Rival& rival) {
  const bool isLater = rival.isMapping || command.number > rival.other->number;
  const OrderedCommand& later = isLater ? command : *rival.other;
  const OrderedCommand& earlier = isLater ? *rival.other : command;
  for (const Operand& own : later.operands)
    for (Operand other : earlier.operands) {
      if (rival.isMapping) other.mayWrite = earlier.mapsForWriting;
      if ((rival.isMapping && !own.needsUnmapping) || !conflict(own, other, rival.isMapping))
        continue;
      const std::string subject = fmt::format("{} of {}", own.name, later.noun());
      Report& report = found.emplace_back(
          rival.isMapping
              ? later.report(ReportKind::mapped,
                             fmt::format("{} is still mapped for {}", subject,
                                         other.mayWrite ? "writing" : "reading"))
              : later.report(
                    ReportKind::unordered,
                    fmt::format("{} is also {} of an earlier {}, and no event orders the two",
                                subject, other.name, earlier.site.function)));
      report.details.push_back(fmt::format("{} {}", rival.isMapping ? "mapped by" : "the other is",
                                           describe(earlier.site)));
      if (!earlier.kernel.empty()) report.details.back() += ", for " + earlier.noun();
      return;
    }
}

void Checker::ended(OrderedCommand& command, bool hasRun) {
  command.hasEnded = true;
  if (command.role != CommandTrace::Role::map)
    for (const Operand& operand : command.operands) unmapped.endUse(command, operand);
  if (!hasRun && command.role == CommandTrace::Role::other) {
    command.sourceDigest.reset();
    command.operands.clear();
  }
  for (const OrderedCommand::Rival& rival : std::exchange(command.rivals, {}))
    if (rival.isMapping || rival.other->hasEnded) compare(command, rival);
}

void Checker::learnt(const CommandOrder::Commands& ended) {
  for (const Pointer& command : ended) {
    checkSource(*command);
    command->sourceDigest.reset();
  }
}

void Checker::forget(const Footprint& area) {
  const auto isGone = [&](const Operand& operand) { return operand.area.overlaps(area); };
  std::erase_if(mappings, [&](const Pointer& map) { return isGone(map->operands.front()); });
  for (const Pointer& command : order.pending()) {
    if (!command->hasEnded || std::ranges::none_of(command->operands, isGone)) continue;
    // A destructor callback may tell the host that the transfer has ended.
    learnt({command});
    for (Operand& operand : command->operands) operand.isGone |= isGone(operand);
  }
}

void Checker::checkUnused(const Footprint& allocation) {
  for (const Pointer& command : order.pending()) {
    const auto user = std::ranges::find_if(command->operands, [&](const Operand& operand) {
      return !operand.isGone && operand.area.overlaps(allocation);
    });
    if (user == command->operands.end() || command->role != CommandTrace::Role::other ||
        command->mayBeOrderedByAtomics)
      continue;
    Report& report = found.emplace_back(
        reportOn(HostCall::current(), ReportKind::useAfterRelease,
                 fmt::format("the memory is {} of {}, which the host has not waited for",
                             user->name, command->noun()),
                 command->kernel));
    report.details.push_back("that is from " + describe(command->site));
    return;
  }
}

}  // namespace

void noteCreated(const Queue& queue) {
  withChecker({}, [&](Checker& checker) { checker.queues += queue.isInOrder() ? 1 : 2; });
}

void noteCreated(const Memory& buffer) {
  // Over SVM, the rules are those of the allocation.
  if (!buffer.context().svm().find(buffer.data()).empty()) return;
  withChecker({}, [&](Checker& checker) {
    checker.unmapped.addBuffer({buffer.data(), buffer.size()}, buffer.flags());
  });
}

void noteEnqueued(Command& command, std::span<const cl_event> waitList, bool isBlocking) {
  OrderedCommand& own = *traceOf(command);
  const cl_command_type type = command.type();
  own.queue = &command.queue();
  own.isBarrier = type == CL_COMMAND_BARRIER;
  own.followsAll = command.queue().isInOrder() ||
                   (waitList.empty() && (own.isBarrier || type == CL_COMMAND_MARKER));
  own.hasHiddenOrder =
      type == CL_COMMAND_SEMAPHORE_WAIT_KHR || !command.memoryUse().sharedMemories().empty();
  own.writesAnywhere |= type == CL_COMMAND_NATIVE_KERNEL || type == CL_COMMAND_COMMAND_BUFFER_KHR;
  withChecker(command.context().errors(), [&](Checker& checker) {
    for (cl_event handle : waitList) {
      auto& event = static_cast<Event&>(*handle);
      if (Command* awaited = event.command()) {
        if (awaited->trace()) own.waitList.push_back(awaited->trace());
      } else if (!event.isFinished()) {
        own.gates.insert(&event);
      }
    }
    checker.enqueued(command, isBlocking);
  });
}

void noteStart(Command& command) noexcept {
  OrderedCommand& own = *command.trace();
  own.interrupted = std::exchange(CommandTrace::running, &own);
  if (callsApplication(command.type())) noteKnownEnded(command);
  withoutFailing([&] {
    withChecker(command.context().errors(), [&](Checker& checker) { checker.started(own); });
  });
}

void noteEnd(Command& command, cl_int status) noexcept {
  OrderedCommand& own = *command.trace();
  CommandTrace::running = own.interrupted;
  withoutFailing([&] {
    withChecker(command.context().errors(),
                [&](Checker& checker) { checker.ended(own, status == CL_COMPLETE); });
  });
}

void noteKnownEnded(Event& event) noexcept {
  Command* command = event.command();
  if (!command || !command->trace()) return;
  withoutFailing([&] {
    withChecker(event.context().errors(), [&](Checker& checker) {
      checker.learnt(checker.order.removeUpTo(*command->trace()));
    });
  });
}

void noteKnownEnded(const Queue& queue) noexcept {
  withoutFailing([&] {
    withChecker(queue.context().errors(),
                [&](Checker& checker) { checker.learnt(checker.order.removeAllOf(queue)); });
  });
}

void noteUserEventSet(const Event& event) {
  withChecker({}, [&](Checker& checker) { checker.order.openGate(&event); });
}

// The map reads the bytes. Whatever the host writes, the unmap does.
void noteMap(Command& command, const Footprint& area, cl_map_flags flags) {
  OrderedCommand& own = *traceOf(command);
  own.role = CommandTrace::Role::map;
  own.mapsForWriting = flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION);
  own.operands.push_back({.name = "the mapped region", .area = area});
}

void noteUnmap(Command& command, const void* pointer) {
  OrderedCommand& own = *traceOf(command);
  own.role = CommandTrace::Role::unmap;
  withChecker({}, [&](Checker& checker) {
    // Mappings of one pointer cannot be told apart. To end a write first reports the least.
    auto chosen = checker.mappings.end();
    for (auto map = checker.mappings.begin(); map != checker.mappings.end(); ++map)
      if ((*map)->operands.front().area.bytes.start == pointer &&
          (chosen == checker.mappings.end() || (*map)->mapsForWriting))
        chosen = map;
    if (chosen == checker.mappings.end()) return;
    own.operands = (*chosen)->operands;
    own.operands.front().mayWrite = (*chosen)->mapsForWriting;
    checker.mappings.erase(chosen);
  });
}

void noteDestroyed(const Memory& memory) noexcept {
  withoutFailing([&] {
    withChecker(memory.context().errors(), [&](Checker& checker) {
      // The bytes of a sub-buffer stay, but not its mappings.
      if (!memory.parent() || memory.mappings().count(memory) > 0)
        checker.forget(Footprint::ofRange(memory.data(), memory.size()));
      if (!memory.parent()) checker.unmapped.remove(memory.data(), UnmappedWrites::Kind::buffer);
    });
  });
}

void noteAllocated(Context& context, const void* pointer) {
  noteHandedOut(pointer, context);
  if (const SvmAllocation allocation = context.svm().describe(pointer); isCoarseGrained(allocation))
    withChecker({}, [&](Checker& checker) { checker.unmapped.addSvm(allocation.bytes); });
}

void noteFree(Context& context, const void* pointer, bool isInOrder) {
  const std::span<std::byte> bytes = context.svm().find(pointer);
  if (!pointer || bytes.data() != pointer) return;
  noteLastRelease(pointer);
  const Footprint area = Footprint::ofRange(bytes.data(), bytes.size());
  withChecker(context.errors(), [&](Checker& checker) {
    if (!isInOrder) checker.checkUnused(area);
    checker.forget(area);
    checker.unmapped.remove(pointer, UnmappedWrites::Kind::svm);
  });
}

void noteIndirectPointers() {
  withChecker({}, [](Checker& checker) { checker.unmapped.giveUp(); });
}

}  // namespace weft
