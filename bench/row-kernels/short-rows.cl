// Rows of 34 numbers are turned into columns.
// global: 65536
// arg: in float 2228224 0 1
// arg: out float 2228224
// arg: value int 65536
// arg: value int 34
kernel void run(global const float* records, global float* fields, int count, int length) {
  int record = get_global_id(0);
  for (int f = 0; f < length; f++) fields[f * count + record] = records[record * length + f];
}
