// 64-bit rotates and additions over a private array.
// global: 65536
// local: 64
// arg: out uint 65536
// arg: in uint 160 0 4294967295
#define R(x, n) rotate(x, (ulong)(64 - n))
kernel void run(global uint* out, constant ulong* k) {
  ulong w[80], s[8];
  for (int i = 0; i < 16; i++) w[i] = get_global_id(0) * k[i];
  for (int i = 16; i < 80; i++)
    w[i] = w[i - 16] + w[i - 7] + (R(w[i - 15], 1) ^ R(w[i - 15], 8) ^ w[i - 15] >> 7) +
           (R(w[i - 2], 19) ^ R(w[i - 2], 61) ^ w[i - 2] >> 6);
  for (int i = 0; i < 8; i++) s[i] = k[i + 20];
  for (int i = 0; i < 80; i++) {
    ulong t = s[7] + (R(s[4], 14) ^ R(s[4], 18) ^ R(s[4], 41)) + bitselect(s[6], s[5], s[4]) +
              k[i] + w[i];
    ulong u = (R(s[0], 28) ^ R(s[0], 34) ^ R(s[0], 39)) + bitselect(s[0], s[1], s[0] ^ s[2]);
    for (int j = 7; j > 0; j--) s[j] = s[j - 1];
    s[4] += t, s[0] = t + u;
  }
  out[get_global_id(0)] = s[0] ^ s[3] >> 32 ^ s[7];
}
