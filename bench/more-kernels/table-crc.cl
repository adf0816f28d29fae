// A look-up for each byte of a private record.
// global: 32768
// arg: out uint 32768
// arg: in uchar 2097152 0 256
// arg: in uint 256 0 4294967295
// arg: value int 64
kernel void run(global uint* out, global const uchar* data, constant uint* table, int length) {
  size_t i = get_global_id(0);
  uint crc = ~0u;
  for (int j = 0; j < length; j++) crc = table[(crc ^ data[i * length + j]) & 255] ^ crc >> 8;
  out[i] = ~crc;
}
