// A list whose links live in its elements, so that scheduling never allocates and cannot fail.
#pragma once

namespace weft {

template <class T>
struct Link {
  T* owner = nullptr;
  Link* previous = nullptr;
  Link* next = nullptr;
};

template <class T>
class Chain {
 public:
  struct Iterator {
    T& operator*() const { return *link->owner; }
    void operator++() { link = link->next; }
    bool operator==(const Iterator&) const = default;

    Link<T>* link;
  };

  Iterator begin() const { return {first_}; }
  Iterator end() const { return {nullptr}; }
  bool empty() const { return !first_; }
  // Null if the chain is empty.
  T* front() const { return first_ ? first_->owner : nullptr; }
  T* back() const { return last_ ? last_->owner : nullptr; }

  void append(T& owner, Link<T>& link) {
    link = {&owner, last_, nullptr};
    (last_ ? last_->next : first_) = &link;
    last_ = &link;
  }

  void remove(Link<T>& link) {
    (link.previous ? link.previous->next : first_) = link.next;
    (link.next ? link.next->previous : last_) = link.previous;
  }

 private:
  Link<T>* first_ = nullptr;
  Link<T>* last_ = nullptr;
};

}  // namespace weft
