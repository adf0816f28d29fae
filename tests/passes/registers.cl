// Where vectors are spilled, the stack is aligned for them.
// RUN SPILLS --kernel=many --width=128 --cpu=avx512 --asm
// SPILLS: andq $-64, %rsp
// RUN FITS --kernel=few --cpu=avx512 --asm
// FITS-NOT: andq $-64, %rsp
// One instruction tests a mask of 16 lanes.
// RUN MASK --kernel=halve --width=16 --cpu=avx512 --asm
// MASK: kortestw
// MASK-NOT: kshift
kernel void many(global float* a, int n) {
  float w = a[get_global_id(0)], x = 2 * w, y = 3 * w, z = 4 * w, v = 5 * w;
  for (int i = 0; i < n; i++) w *= x, x *= y, y *= z, z *= v, v *= w;
  a[get_global_id(0)] = w;
}
kernel void few(global float* a) { a[get_global_id(0)] *= 3; }
kernel void halve(global float* a) {
  float x = a[get_global_id(0)];
  while (x > 1) x /= 2;
  a[get_global_id(0)] = x;
}

// The five fields of a struct are one run.
// RUN FIELDS --kernel=rotate --width=8 --cpu=avx512 --until=vectorize
// FIELDS: load <40 x double>
// FIELDS: store <40 x double>
kernel void rotate(global double (*cells)[5]) {
  global double* c = cells[get_global_id(0)];
  double first = c[0] + 1;
  double rest[4] = {c[1] * 2, c[2] * 3, c[3] * 4, c[4] * 5};
  for (int i = 0; i < 4; i++) c[i] = rest[i];
  c[4] = first;
}

// The mask of three fields is not put together bit by bit.
// RUN SPREAD --kernel=brighten --width=32 --cpu=avx512 --asm
// SPREAD-NOT: kshiftl
// SPREAD: pdep
// SPREAD-NOT: kshiftl
kernel void brighten(global float (*pixels)[3], global const int* isWanted) {
  if (!isWanted[get_global_id(0)]) return;
  for (int i = 0; i < 3; i++) pixels[get_global_id(0)][i] *= i + 2;
}

// The mask of eight bytes is extended by an instruction that cannot be taken for a copy.
// RUN EXTENDED --kernel=bytes_in_rows --cpu=avx512 --width=8x8 --global=64,64 --asm
// EXTENDED-NOT: kmovb %k{{[0-7]}}, %k
// EXTENDED: korb
// EXTENDED-NOT: kmovb %k{{[0-7]}}, %k
kernel void bytes_in_rows(global uchar* out, global const uchar* wanted) {
  int i = get_global_id(1) * 100 + get_global_id(0);
  if (wanted[i]) out[i] = 1;
}
