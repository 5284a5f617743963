// The counterpart of opencl_dialect.cl. NVRTC has no headers, so this file includes none.

#define HAS_FLOAT64 1
#define INFINITY __int_as_float(0x7f800000)

typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;

// Random123's text is that for OpenCL.
typedef u8 uchar;
typedef u32 uint;
typedef u64 ulong;
#define mul_hi __umulhi

#define KERNEL extern "C" __global__ void __launch_bounds__(group_size)
#define FUNCTION static __device__ inline
#define GLOBAL
#define LOCAL
#define LOCAL_ARRAY __shared__

#define local_id() ((i32)threadIdx.x)
#define group_id() ((i64)blockIdx.x)
#define group_count() ((i64)gridDim.x)
#define group_barrier() __syncthreads()
#define raise_flag(flag) atomicOr(flag, 1)
#define leading_zeros(x) __clzll((i64)(x))
#define float_bits(x) __float_as_uint(x)
#define float_from_bits(x) __uint_as_float((u32)(x))

FUNCTION float float_from_half(u16 bits) {
  float x;
  asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
  return x;
}

FUNCTION u16 half_from_float(float x) {
  u16 bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
  return bits;
}
