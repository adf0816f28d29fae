// Events: a status that only advances, and what follows from each step.
#pragma once

#include "runtime/context.h"

namespace weft {

class Event : public ContextObject<_cl_event> {
 public:
  cl_command_type type() const { return type_; }
  cl_int status() const { return status_.load(std::memory_order_acquire); }

 protected:
  Event(Context& context, cl_command_type type);

 private:
  cl_command_type type_;
  std::atomic<cl_int> status_;
};

}  // namespace weft
