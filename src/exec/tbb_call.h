// Tells whether oneTBB may be called, and keeps an exit from destroying it meanwhile.
#pragma once

namespace weft {

class CallIntoTbb {
 public:
  CallIntoTbb();
  CallIntoTbb(const CallIntoTbb&) = delete;
  ~CallIntoTbb();

  // Not once the process exits, nor in the child of a fork, nor under ThreadSanitizer.
  bool isAllowed() const { return isAllowed_; }

 private:
  bool isAllowed_;
};

}  // namespace weft
