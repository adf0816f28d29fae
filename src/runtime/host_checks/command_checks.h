// Checks how the host's commands share memory with each other and with the host. The API and the
// scheduler tell it what happens. Only for use if checksHost().
#pragma once

#include "runtime/commands/command.h"

namespace weft {

void noteCreated(const Queue& queue);
void noteCreated(const Memory& buffer);
void noteEnqueued(Command& command, std::span<const cl_event> waitList, bool isBlocking);
// Around the work of a command that was noted so.
void noteStart(Command& command) noexcept;
void noteEnd(Command& command, cl_int status) noexcept;

// The host has learnt that commands have ended: by a wait, a query or a callback.
void noteKnownEnded(Event& event) noexcept;
void noteKnownEnded(const Queue& queue) noexcept;
void noteUserEventSet(const Event& event);

// These two come before their commands are enqueued.
void noteMap(Command& command, const Footprint& area, cl_map_flags flags);
void noteUnmap(Command& command, const void* pointer);

void noteDestroyed(const Memory& memory) noexcept;

void noteAllocated(Context& context, const void* pointer);
// Before the free. `isInOrder` says that it comes after all uses.
void noteFree(Context& context, const void* pointer, bool isInOrder);
// A kernel may reach allocations that are none of its arguments.
void noteIndirectPointers();

}  // namespace weft
