// The interpreter's work-item, which runs until it needs another.
#pragma once

#include <map>

#include "random/edge_conversions.h"
#include "random/flat_code.h"
#include "random/memory.h"

namespace weft::random {

// What the work-items of a launch share.
struct Machine {
  const Kernel& kernel;
  const EdgeConversions& conversions;
  FlatCode code;
  Memory memory;
  std::map<Word, Release> releases;  // By the address of the flag.
  size_t evaluations = 0;
};

struct Group {
  Size3 id, size, count;
  Size3 origin;  // Without the global offset.
};

Size3 positionIn(const Size3& size, size_t linear);

class WorkItem {
 public:
  WorkItem(Machine& machine, const Group& group, size_t localLinearId);

  // Runs to the end, to a barrier or a collective, or to a wait for a flag that is not yet set.
  // Returns whether it got any further.
  bool resume();

  bool isFinished() const { return finished_; }
  // The barrier or collective that it has reached, if any.
  const Statement* meeting() const { return meeting_; }
  const std::vector<Release>& acquired() const { return self_.acquired; }
  size_t subGroup() const { return subGroup_; }
  // The work-items of its group that it has waited for, if it has waited for one or signalled.
  const std::optional<std::set<int32_t>>& awaited() const { return awaited_; }

  // A barrier that orders global memory passes on what any work-item of the group has acquired.
  void leaveMeeting(const std::vector<Release>& acquiredByGroup);

  bool isAtSamePlaceAs(const WorkItem& other) const;

  Value evaluate(const Expression& expression);

  void assignTo(const Expression& target, const Value& value);

 private:
  void steer(const Step& step);
  void perform(const Statement& statement);
  bool isBlockedAt(const Statement& statement);
  void release(const Statement& signal);
  void acquire(const Statement& wait);
  void enter(const Statement& call);
  void leaveFunction(const Statement& statement);
  Value evaluateElementWise(const Expression& expression);
  Word conversion(Type from, Type to, Word word) const;
  Accessor asAtomic(Op op) const;
  Value update(const Expression& atomic);
  Word answer(Query query, unsigned d) const;
  bool holds(const Expression& condition) { return evaluate(condition)[0] != 0; }

  Pointer pointer(const Expression& expression) { return Pointer::from(evaluate(expression)[0]); }

  std::optional<Pointer> placeOf(const Expression& expression);
  std::optional<Pointer> placeOfPixel(const Expression& pixel);
  std::vector<unsigned> componentsOf(const Expression& part);
  Value readComponents(const Expression& part);
  Memory& memoryOf(Pointer pointer);
  Value load(Pointer pointer, Type type) { return memoryOf(pointer).load(pointer, type, self_); }

  void store(Pointer pointer, Type type, const Value& value);

  Machine& machine_;
  const Kernel& kernel_;
  const Group& group_;
  Size3 localId_;
  Size3 position_;
  size_t subGroup_;
  Accessor self_;
  Memory memory_;
  size_t next_ = 0;
  std::vector<size_t> returns_;
  const Statement* meeting_ = nullptr;
  std::optional<std::set<int32_t>> awaited_;
  bool finished_ = false;
};

}  // namespace weft::random
