// Additions whose results nobody waits for go to a window of the thread's own.
// RUN TALLY --kernel=count --until=defer-sums
// TALLY: call void @llvm.memset
// A kernel that reads the buffer, uses a result or signals must find each addition made.
// RUN READ --kernel=count_and_read --until=clean-up
// READ-NOT: memset
// RUN TICKET --kernel=take_ticket --until=clean-up
// TICKET-NOT: memset
// RUN SIGNAL --kernel=count_and_signal --until=clean-up
// SIGNAL-NOT: memset
// So must one whose buffers may overlap.
// RUN OVERLAP --kernel=count --large-buffers --until=clean-up
// OVERLAP-NOT: memset
kernel void count(global int* bins, global const int* keys) {
  atomic_inc(bins + keys[get_global_id(0)]);
}
kernel void count_and_read(global int* bins, global int* keys) {
  atomic_inc(bins + keys[get_global_id(0)]);
  keys[get_global_id(0)] = bins[0];
}
kernel void take_ticket(global int* bins, global int* keys) {
  keys[get_global_id(0)] = atomic_inc(bins + keys[get_global_id(0)]);
}
kernel void count_and_signal(global int* bins, global const int* keys, global int* done) {
  atomic_inc(bins + keys[get_global_id(0)]);
  atomic_xchg(done + get_global_id(0), 1);
}
