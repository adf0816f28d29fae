// The functions that ask where a generic pointer points. Clang turns to_global into a call of
// __to_global, and likewise for the other two.

PURE bool __weft_is_local(const void* p);
PURE bool __weft_is_private(const void* p);

global void* __to_global(void* p) {
  return __weft_is_local(p) || __weft_is_private(p) ? NULL : (global void*)p;
}

local void* __to_local(void* p) { return __weft_is_local(p) ? (local void*)p : NULL; }
__private void* __to_private(void* p) { return __weft_is_private(p) ? (private void*)p : NULL; }

BUILTIN cl_mem_fence_flags get_fence(const void* p) {
  return __weft_is_local(p) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}
