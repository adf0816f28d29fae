#include "random/flat_code.h"

#include <map>

namespace weft::random {
namespace {

// Until finish(), a step's targets are marks, which may be placed later than the step.
class Flattener {
 public:
  explicit Flattener(std::vector<Step>& steps) : steps_(steps) {}

  void add(const Function& function) {
    add(function.body, {});
    steps_.push_back({Step::Kind::end});
  }

  void finish() {
    for (Step& step : steps_) {
      for (size_t& target : step.targets) {
        if (!places_.contains(target)) throw Undefined("a jump has no target");
        target = places_[target];
      }
    }
  }

 private:
  using Mark = size_t;
  // Mark zero is never placed.
  struct Enclosing {
    Mark onBreak = 0;
    Mark onContinue = 0;
  };

  Mark newMark() { return ++lastMark_; }
  Mark markOf(size_t label) { return labels_.try_emplace(label, newMark()).first->second; }
  void place(Mark mark) { places_[mark] = steps_.size(); }
  void jumpTo(Mark mark) { steps_.push_back({Step::Kind::jump, nullptr, {mark}}); }

  void add(const Block& block, Enclosing enclosing) {
    using enum Statement::Kind;
    for (const Statement& statement : block) {
      switch (statement.kind) {
        case branch: addBranch(statement, enclosing); break;
        case dispatch: addDispatch(statement, enclosing); break;
        case forLoop:
        case doLoop: addLoop(statement); break;
        case breakOut: jumpTo(enclosing.onBreak); break;
        case continueLoop: jumpTo(enclosing.onContinue); break;
        case label: place(markOf(statement.number)); break;
        case jump: jumpTo(markOf(statement.number)); break;
        default: steps_.push_back({Step::Kind::perform, &statement});
      }
    }
  }

  void addBranch(const Statement& statement, Enclosing enclosing) {
    const Mark otherwise = newMark();
    const Mark end = newMark();
    steps_.push_back({Step::Kind::jumpUnless, &statement, {otherwise}});
    add(statement.blocks[0], enclosing);
    jumpTo(end);
    place(otherwise);
    add(statement.blocks[1], enclosing);
    place(end);
  }

  void addDispatch(const Statement& statement, Enclosing enclosing) {
    const size_t step = steps_.size();
    steps_.push_back({Step::Kind::dispatch, &statement});
    enclosing.onBreak = newMark();
    for (const Block& block : statement.blocks) {
      steps_[step].targets.push_back(newMark());
      place(steps_[step].targets.back());
      add(block, enclosing);
    }
    place(enclosing.onBreak);
  }

  void addLoop(const Statement& statement) {
    const Enclosing loop = {newMark(), newMark()};
    const Mark test = newMark();
    const Mark body = newMark();
    if (statement.kind == Statement::Kind::doLoop) jumpTo(body);
    place(test);
    steps_.push_back({Step::Kind::jumpUnless, &statement, {loop.onBreak}});
    place(body);
    add(statement.blocks[0], loop);
    place(loop.onContinue);
    steps_.push_back({Step::Kind::advance, &statement});
    jumpTo(test);
    place(loop.onBreak);
  }

  std::vector<Step>& steps_;
  Mark lastMark_ = 0;
  std::map<size_t, Mark> labels_;
  std::map<Mark, size_t> places_;
};

}  // namespace

FlatCode::FlatCode(const Kernel& kernel) {
  Flattener flattener(steps);
  for (const Function& function : kernel.functions) {
    entries.push_back(steps.size());
    variables.push_back(Uses(function.body).variables);
    flattener.add(function);
  }
  flattener.finish();
}

}  // namespace weft::random
