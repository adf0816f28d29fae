// A store to some components of a shared vector writes only those.

// RUN SOME --kernel=some --until=simplify
// SOME-NOT: load
// SOME: store <2 x float>
// SOME-NOT: store
kernel void some(global float4* v, float x) { v[get_global_id(0)].yz = x; }

// Stores to all of them are still one.
// RUN ALL --kernel=all_of_them --until=simplify
// ALL-NOT: store float
// ALL: store <8 x float>
// ALL-NOT: store
kernel void all_of_them(global float8* v, float4 x) {
  v[get_global_id(0)].even = x;
  v[get_global_id(0)].odd = -x;
}

// So is the store of a copy.
// RUN COPY --kernel=copy --until=simplify
// COPY: store <4 x float>
kernel void copy(global float4* v) {
  global float4* p = v + get_global_id(0);
  float4 own = *p;
  own.x += 1;
  *p = own;
}

// A private vector stays in registers.
// RUN OWN --kernel=own --until=simplify --options=-cl-std=CL3.0
// OWN-NOT: alloca
// OWN: insertelement
void set(float4* p, int k) { (*p)[k] = 1; }
kernel void own(global float4* v, int k) {
  float4 sum = 0;
  set(&sum, k);
  v[get_global_id(0)] = sum;
}
