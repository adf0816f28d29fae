#include "runtime/host_checks/operands.h"

#include "os/caller.h"
#include "runtime/commands/enqueue_calls.h"
#include "runtime/host_checks/quarantine.h"
#include "runtime/objects/kernel.h"
#include "runtime/reports/publish.h"

namespace weft {
namespace {

// It may still be there, if a command that has not ended yet holds it.
void checkNotReleased(Command& command, const Memory* object, const std::string& name) {
  if (!object || object->applicationCount() > 0) return;
  const CommandTrace& trace = *traceOf(command);
  publish(trace.report(ReportKind::useAfterRelease,
                       fmt::format("{} of {} is a memory object that has been released", name,
                                   trace.noun())),
          command.context().errors());
}

void noteSide(Command& command, const char* name, const Footprint& area, const Memory* owner,
              bool writes) {
  if (std::ranges::count(area.region, 0) > 0) return;
  checkNotReleased(command, owner, name);
  traceOf(command)->operands.push_back(
      {.name = name, .area = area, .mayWrite = writes, .needsUnmapping = owner != nullptr});
}

void noteObject(CommandTrace& trace, Operand operand, const ArgumentInfo& argument,
                const Memory& object) {
  if (argument.kind == ArgumentKind::pipe) return;
  operand.area = Footprint::ofRange(object.data(), object.size());
  operand.needsUnmapping = true;
  operand.mayWrite = object.kernelsMayWrite() && argument.kind != ArgumentKind::constantPointer &&
                     argument.accessQualifier != CL_KERNEL_ARG_ACCESS_READ_ONLY;
  operand.isWriteOnlyImage = argument.accessQualifier == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
  trace.operands.push_back(std::move(operand));
}

void notePointer(CommandTrace& trace, Operand operand, const void* pointer, Context& context) {
  const SvmAllocation allocation = context.svm().describe(pointer);
  if (!allocation.bytes.empty()) {
    operand.area = Footprint::ofRange(allocation.bytes.data(), allocation.bytes.size());
    operand.needsUnmapping = isCoarseGrained(allocation);
  } else if (isInFreedAllocation(pointer)) {
    operand.area = Footprint::ofRange(static_cast<std::byte*>(const_cast<void*>(pointer)), 1);
  } else {
    trace.writesAnywhere = true;
    return;
  }
  // Atomics can order the uses of such memory.
  trace.mayBeOrderedByAtomics |= !allocation.isUnified() && allocation.flags & CL_MEM_SVM_ATOMICS;
  operand.mayWrite = true;
  trace.operands.push_back(std::move(operand));
}

}  // namespace

const OrderedCommand::Pointer& traceOf(Command& command) {
  OrderedCommand::Pointer& trace = command.trace();
  if (!trace) {
    trace = std::make_shared<OrderedCommand>();
    trace->site = {callThatEnqueues(command.type()), callerOfDriver()};
  }
  return trace;
}

void noteSource(Command& command, const Footprint& area, const Memory* owner) {
  noteSide(command, "the source", area, owner, false);
}

void noteTarget(Command& command, const Footprint& area, const Memory* owner) {
  noteSide(command, "the destination", area, owner, true);
}

void noteArguments(Command& command, const Kernel& kernel) {
  CommandTrace& trace = *traceOf(command);
  trace.kernel = kernel.info().name;
  for (size_t index = 0; index < kernel.info().arguments.size(); ++index) {
    const ArgumentInfo& argument = kernel.info().arguments[index];
    const Memory* object = kernel.arguments().objects()[index];
    const void* pointer = kernel.arguments().pointerAt(index);
    if (!object && !pointer) continue;
    Operand operand = {.name = fmt::format("argument {} ({})", index, argument.name),
                       .isArgument = true};
    checkNotReleased(command, object, operand.name);
    if (object)
      noteObject(trace, std::move(operand), argument, *object);
    else
      notePointer(trace, std::move(operand), pointer, kernel.context());
  }
}

bool isCoarseGrained(const SvmAllocation& allocation) {
  return !allocation.bytes.empty() && !allocation.isUnified() &&
         !(allocation.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER);
}

}  // namespace weft
