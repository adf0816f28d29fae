// One row of a block read or write of cl_intel_subgroups. The work-items of a sub-group take
// `bytes` each, unconverted, from byte `x` of the row onwards.

#include "image.h"

HELPER long ownStart(int x, int bytes) { return (long)x + get_sub_group_local_id() * bytes; }

// Outside the image, the nearest pixel repeats.
ulong __weft_image_block_read(IMAGE_PARAMETERS, int x, int y, int bytes) {
  global uchar* row = pixelAddress(IMAGE, 0, limit(y, 0, height - 1), 0);
  const long start = ownStart(x, bytes), pixel = pixelBytes(order, type), end = width * pixel;
  if (!UNLIKELY(start < 0 || start + bytes > end))
    return as_ulong(loadWords(row + start, bytes).xy);
  ulong value = 0;
  for (long i = start + bytes - 1; i >= start; --i)
    value = value << 8 | row[clamp(i & -pixel, 0L, end - pixel) + (i & (pixel - 1))];
  return value;
}

// What lies outside the image is dropped.
void __weft_image_block_write(IMAGE_PARAMETERS, int x, int y, int bytes, ulong value) {
  if (!isWithin(y, height)) return;
  global uchar* row = pixelAddress(IMAGE, 0, y, 0);
  const long start = ownStart(x, bytes), end = (long)width * pixelBytes(order, type);
  if (UNLIKELY(start < 0 || start + bytes > end)) {
    for (long i = max(start, 0L); i < min(start + bytes, end); ++i)
      row[i] = value >> 8 * (i - start);
    return;
  }
  switch (bytes) {
    case 1: row[start] = value; break;
    case 2: *(global Bytes2*)(row + start) = value; break;
    case 4: *(global Bytes4*)(row + start) = value; break;
    default: *(global Bytes8*)(row + start) = as_uint2(value);
  }
}
