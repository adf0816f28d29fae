// What Debian 12's LLVM takes from a glibc after 2.28.
#include <malloc.h>
#include <stdint.h>
#include <sys/random.h>

// libstdc++'s headers count references atomically unless this is set.
char __libc_single_threaded = 0;

// For the names of temporary files, which are tried until one is free.
uint32_t arc4random(void) {
  uint32_t number = 0;
  (void)getrandom(&number, sizeof(number), 0);
  return number;
}

struct mallinfo2 {
  size_t arena, ordblks, smblks, hblks, hblkhd, usmblks, fsmblks, uordblks, fordblks, keepcost;
};

// LLVM's timers read the bytes in use, and no other field.
struct mallinfo2 mallinfo2(void) {
  return (struct mallinfo2){.uordblks = (unsigned)mallinfo().uordblks};
}
