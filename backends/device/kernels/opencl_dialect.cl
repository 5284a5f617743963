// Everything that OpenCL C spells differently from CUDA C++. The other files keep to what the two
// have in common, so another compiler needs only its own version of this one.

#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define HAS_FLOAT64 1
#endif

typedef char i8;
typedef short i16;
typedef int i32;
typedef long i64;
typedef uchar u8;
typedef ushort u16;
typedef uint u32;
typedef ulong u64;

#define KERNEL __kernel __attribute__((reqd_work_group_size(group_size, 1, 1))) void
#define FUNCTION static inline
#define GLOBAL __global
#define LOCAL __local        // On a pointer.
#define LOCAL_ARRAY __local  // On a declaration.

#define local_id() ((i32)get_local_id(0))
#define group_id() ((i64)get_group_id(0))
#define group_count() ((i64)get_num_groups(0))
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define raise_flag(flag) atomic_or(flag, 1)
#define leading_zeros(x) ((i32)clz((u64)(x)))
#define float_bits(x) as_uint(x)
#define float_from_bits(x) as_float((u32)(x))

// These need no cl_khr_fp16.
FUNCTION float float_from_half(u16 bits) { return vload_half(0, (const half*)&bits); }

FUNCTION u16 half_from_float(float x) {
  u16 bits;
  vstore_half_rte(x, 0, (half*)&bits);
  return bits;
}
