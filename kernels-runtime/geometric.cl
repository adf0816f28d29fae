// The geometric functions. A length comes straight from the sum of squares unless that overflows or
// loses precision to underflow; only then is the vector scaled by a power of two first.

#define FOR_POINTS(F, T) F(T, 2) F(T, 3) F(T, 4)
#define SQRT __builtin_elementwise_sqrt

#pragma OPENCL FP_CONTRACT ON
#define DOT(T)                                                          \
  BUILTIN T dot(T a, T b) { return a * b; }                             \
  BUILTIN T dot(T##2 a, T##2 b) { return dot(a.x, b.x) + a.y * b.y; }   \
  BUILTIN T dot(T##3 a, T##3 b) { return dot(a.xy, b.xy) + a.z * b.z; } \
  BUILTIN T dot(T##4 a, T##4 b) { return dot(a.xyz, b.xyz) + a.w * b.w; }
DOT(float)
DOT(double)

// Without contraction, the cross product of a vector with itself is exactly zero.
#pragma OPENCL FP_CONTRACT OFF
#define CROSS(T)                                                               \
  BUILTIN T##3 cross(T##3 a, T##3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; } \
  BUILTIN T##4 cross(T##4 a, T##4 b) { return (T##4)(cross(a.xyz, b.xyz), (T)0); }
CROSS(float)
CROSS(double)

// A large vector shrinks no more than it must, so that its small components keep their bits.
#define SCALING(T, smallestSum, up, down)                                             \
  HELPER bool needsScaling(T sum) { return (sum < smallestSum) | (sum == INFINITY); } \
  HELPER T scaleFor(T sum) { return sum < 1 ? up : down; }                            \
  HELPER T undoScaleFor(T sum) { return sum < 1 ? 1 / up : 1 / down; }
SCALING(float, 0x1p-100f, 0x1p100f, 0x1p-65f)
SCALING(double, 0x1p-900, 0x1p700, 0x1p-513)

#define LENGTH_AND_DIRECTION(T, N)                                                           \
  BUILTIN T length(T##N p) {                                                                 \
    const T sum = dot(p, p);                                                                 \
    if (UNLIKELY(needsScaling(sum))) {                                                       \
      p *= scaleFor(sum);                                                                    \
      return SQRT(dot(p, p)) * undoScaleFor(sum);                                            \
    }                                                                                        \
    return SQRT(sum);                                                                        \
  }                                                                                          \
  BUILTIN T##N normalize(T##N p) {                                                           \
    T sum = dot(p, p);                                                                       \
    if (UNLIKELY(needsScaling(sum))) {                                                       \
      p *= scaleFor(sum);                                                                    \
      /* Infinite components outweigh all others, and each other not at all. */              \
      const T##N weights = __builtin_elementwise_abs(p) == INFINITY ? (T##N)1 : (T##N)0;     \
      p = dot(p, p) == INFINITY ? __builtin_elementwise_copysign(weights, p) : p;            \
      sum = dot(p, p);                                                                       \
      sum = sum == 0 ? 1 : sum;                                                              \
    }                                                                                        \
    return p * (1 / SQRT(sum));                                                              \
  }                                                                                          \
  BUILTIN T distance(T##N a, T##N b) { return length(a - b); }                               \
  BUILTIN T __weft_relaxed_length(T##N p) { return SQRT(dot(p, p)); }                        \
  BUILTIN T __weft_relaxed_distance(T##N a, T##N b) { return __weft_relaxed_length(a - b); } \
  BUILTIN T##N __weft_relaxed_normalize(T##N p) {                                            \
    const T sum = dot(p, p);                                                                 \
    return p * rsqrt(sum == 0 ? 1 : sum);                                                    \
  }

#define ON_A_LINE(T)                                             \
  BUILTIN T length(T p) { return __builtin_elementwise_abs(p); } \
  BUILTIN T distance(T a, T b) { return length(a - b); }         \
  BUILTIN T normalize(T p) { return length(p) > 0 ? __builtin_elementwise_copysign((T)1, p) : p; }
FOR_FLOATS(ON_A_LINE)
FOR_POINTS(LENGTH_AND_DIRECTION, float)
FOR_POINTS(LENGTH_AND_DIRECTION, double)

#define FAST_FORMS(T, N)                                                 \
  BUILTIN T fast_length(T##N p) { return SQRT(dot(p, p)); }              \
  BUILTIN T fast_distance(T##N a, T##N b) { return fast_length(a - b); } \
  BUILTIN T##N fast_normalize(T##N p) {                                  \
    const T sum = dot(p, p);                                             \
    const T factor = half_rsqrt(sum);                                    \
    return p * (sum < FLT_MIN ? 1 : factor);                             \
  }
FAST_FORMS(float, )
FOR_POINTS(FAST_FORMS, float)

// Squares of halves neither overflow nor underflow in float.
#define WIDEN(N, p) __builtin_convertvector(p, float##N)
#define NARROW(N, p) __builtin_convertvector(p, half##N)
#define THROUGH_FLOAT(T, N)                                                              \
  BUILTIN T dot(T##N a, T##N b) { return dot(WIDEN(N, a), WIDEN(N, b)); }                \
  BUILTIN T length(T##N p) { return fast_length(WIDEN(N, p)); }                          \
  BUILTIN T distance(T##N a, T##N b) { return fast_distance(WIDEN(N, a), WIDEN(N, b)); } \
  BUILTIN T##N normalize(T##N p) { return NARROW(N, normalize(WIDEN(N, p))); }
FOR_POINTS(THROUGH_FLOAT, half)
BUILTIN half dot(half a, half b) { return a * b; }
BUILTIN half3 cross(half3 a, half3 b) { return NARROW(3, cross(WIDEN(3, a), WIDEN(3, b))); }
BUILTIN half4 cross(half4 a, half4 b) { return NARROW(4, cross(WIDEN(4, a), WIDEN(4, b))); }
