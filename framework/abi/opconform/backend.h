/* The interface between opconform and a library of kernels.
 *
 * A backend is a shared library that exports opconform_backend(). It runs in a worker process of
 * its own, and is called from one thread. A call is data, so new ops never change this header.
 * Every struct starts with its size and only grows at the end.
 */
#ifndef OPCONFORM_BACKEND_H
#define OPCONFORM_BACKEND_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Numbered as in ONNX's TensorProto.DataType. A bool is one byte that holds 0 or 1. An element of
 * 4 or 2 bits is the low bits of a byte of its own; the rest are zero in inputs, and ignored in
 * outputs. */
typedef enum oc_dtype {
  OC_NO_DTYPE = 0,
  OC_FLOAT32 = 1,
  OC_UINT8 = 2,
  OC_INT8 = 3,
  OC_UINT16 = 4,
  OC_INT16 = 5,
  OC_INT32 = 6,
  OC_INT64 = 7,
  OC_BOOL = 9,
  OC_FLOAT16 = 10,
  OC_FLOAT64 = 11,
  OC_UINT32 = 12,
  OC_UINT64 = 13,
  OC_COMPLEX64 = 14,
  OC_COMPLEX128 = 15,
  OC_BFLOAT16 = 16,
  OC_FLOAT8_E4M3FN = 17,
  OC_FLOAT8_E4M3FNUZ = 18,
  OC_FLOAT8_E5M2 = 19,
  OC_FLOAT8_E5M2FNUZ = 20,
  OC_UINT4 = 21,
  OC_INT4 = 22,
  OC_FLOAT4_E2M1FN = 23,
  OC_FLOAT8_E8M0FNU = 24,
  OC_UINT2 = 25,
  OC_INT2 = 26,
  OC_DTYPE_LIMIT = 64 /* Above every dtype, present and future. */
} oc_dtype;

/* A set of dtypes is an OR of these bits. */
#define OC_DTYPE_BIT(dtype) (UINT64_C(1) << (dtype))
#define OC_EVERY_DTYPE UINT64_MAX

typedef enum oc_status {
  OC_OK = 0,
  /* The library has no kernel for this call. Decide from dtypes, shapes and parameters, never from
   * data values. The reason is counted and shown. */
  OC_UNSUPPORTED = 1,
  /* The library rejected the arguments. This is a finding if the call was valid. */
  OC_REFUSED = 2,
  /* The library or its device broke down. This is reported as a crash, and the worker restarts. */
  OC_FAILED = 3,
  /* What a backend has seen in memory that the worker cannot watch, such as a device's. */
  OC_OUT_OF_BOUNDS = 4,
  OC_INPUT_MODIFIED = 5
} oc_status;

/* What a kernel can be given. Each is off unless declared. */
typedef enum oc_ability {
  OC_STRIDED = 1,  /* Data inputs may be permuted, stepped or broadcast. */
  OC_IN_PLACE = 2, /* Output 0 may be the memory of input 0. */
  OC_VALIDATES = 4 /* Invalid calls are sent too, and must be refused. */
} oc_ability;

/* The struct and all that it points to live until the kernel returns. */
typedef struct oc_tensor {
  size_t struct_size;
  oc_dtype dtype;
  int32_t rank;
  const int64_t* shape;
  const int64_t* strides; /* In elements, never negative; row-major without OC_STRIDED. */
  int64_t elements;
  const void* data; /* Aligned to one element, unless set_memory() asked for more. */
} oc_tensor;

typedef enum oc_attribute_kind {
  OC_INT = 0,
  OC_FLOAT = 1,
  OC_TEXT = 2, /* An attribute that holds a dtype holds its name. */
  OC_INTS = 3,
  OC_FLOATS = 4
} oc_attribute_kind;

/* The struct and all that it points to live until the kernel returns. */
typedef struct oc_attribute {
  size_t struct_size;
  const char* name;
  oc_attribute_kind kind;
  int64_t count;        /* Of ints or floats; 1 for OC_INT and OC_FLOAT. */
  const int64_t* ints;  /* OC_INT and OC_INTS. */
  const double* floats; /* OC_FLOAT and OC_FLOATS. */
  const char* text;     /* OC_TEXT. */
} oc_attribute;

/* The struct and all that it points to live until the kernel returns. */
typedef struct oc_call {
  size_t struct_size;
  const char* op; /* As given to add_op(). */
  int32_t input_count;
  const oc_tensor* const* inputs; /* In the op's order. An omitted one is NULL, or left off. */
  int32_t attribute_count;
  const oc_attribute* const* attributes; /* Only those that the case sets. */
  int32_t variant_count;
  const oc_attribute* const* variants; /* One for each add_variant(): OC_INT or OC_TEXT. */
  /* The dtypes and shapes of a right result, with no data: a hint for raw kernels that have no
   * shape logic of their own. An invalid call has none. */
  int32_t expected_count;
  const oc_tensor* const* expected;
  /* When set, input 0 is row-major, and output() returns its memory for output 0. */
  int32_t in_place;

  /* Returns row-major memory for an output, valid until the kernel returns. It returns NULL for a
   * shape that is negative or absurdly large; the kernel then returns any status, and the shape is
   * reported. */
  void* (*output)(const struct oc_call* call, int32_t index, oc_dtype dtype, int32_t rank,
                  const int64_t* shape);
  /* Copies the reason for a status, and returns that status. With OC_OK the text is a note that is
   * shown if the result turns out wrong. */
  oc_status (*explain)(const struct oc_call* call, oc_status status, const char* reason);
  void* worker; /* Private. */
  /* While `paused` is set, the kernel is compiling or tuning, and has two minutes or --timeout,
   * whichever is longer. */
  void (*pause_clock)(const struct oc_call* call, int32_t paused);
} oc_call;

typedef oc_status (*oc_kernel)(const oc_call* call, void* state);

/* Lives until opconform_backend() returns. Every string passed in is copied. */
typedef struct oc_setup {
  size_t struct_size;
  /* The value of ",key=value" on the command line, or NULL; valid for the life of the process. An
   * option that the backend never asks for is reported as a mistake. */
  const char* (*option)(const struct oc_setup* setup, const char* key);
  void (*identify)(const struct oc_setup* setup, const char* name, const char* version,
                   const char* device);
  /* `op` is a name from `opconform list` or its ONNX name. `dtypes` is a set of the dtypes of the
   * first data input, else of the output. `abilities` is an OR of oc_ability. `state` is passed to
   * the kernel and must live as long as the process. */
  void (*add_op)(const struct oc_setup* setup, const char* op, uint64_t dtypes, uint32_t abilities,
                 oc_kernel kernel, void* state);
  /* One of the ways that an op, already added, can reach its kernels. `values` is comma-separated,
   * the plainest first. */
  void (*add_variant)(const struct oc_setup* setup, const char* op, const char* name,
                      const char* values);
  /* A named leniency, such as "flush_subnormals" or "ulps:exp=4". Every report prints it. */
  void (*allow)(const struct oc_setup* setup, const char* allowance);
  /* Asks that buffers be aligned to `alignment` bytes (a power of two up to 4096), and that
   * `readable_past_end` bytes (up to 4096) after each be readable. Both weaken the check of reads.
   */
  void (*set_memory)(const struct oc_setup* setup, size_t alignment, size_t readable_past_end);
  /* Says that a kind of finding, such as "unwritten_output", cannot be seen through this backend,
   * so that reports do not claim it was checked. It turns nothing off. */
  void (*cannot_check)(const struct oc_setup* setup, const char* kind, const char* reason);
  /* Copies the reason why the backend cannot start, and returns OC_FAILED. */
  oc_status (*fail)(const struct oc_setup* setup, const char* reason);
  void* worker; /* Private. */
  /* Lets every worker be a fork of this process as it is once loaded, which makes crashes quick to
   * shrink. For a library that holds no device context; ignored if loading has started a thread. */
  void (*fork_workers)(const struct oc_setup* setup);
} oc_setup;

/* The one symbol that a backend defines. It is called once in each worker. */
__attribute__((visibility("default"))) oc_status opconform_backend(const oc_setup* setup);

typedef struct oc_dtype_info {
  const char* name; /* "" for a number that is no dtype. */
  size_t size;      /* Bytes for each element. */
} oc_dtype_info;

static inline oc_dtype_info oc_describe_dtype(int dtype) {
  /* clang-format off */
  static const oc_dtype_info table[] = {
      {"", 0}, {"float32", 4}, {"uint8", 1}, {"int8", 1}, {"uint16", 2}, {"int16", 2},
      {"int32", 4}, {"int64", 8}, {"", 0}, {"bool", 1}, {"float16", 2}, {"float64", 8},
      {"uint32", 4}, {"uint64", 8}, {"complex64", 8}, {"complex128", 16}, {"bfloat16", 2},
      {"float8_e4m3fn", 1}, {"float8_e4m3fnuz", 1}, {"float8_e5m2", 1}, {"float8_e5m2fnuz", 1},
      {"uint4", 1}, {"int4", 1}, {"float4_e2m1fn", 1}, {"float8_e8m0fnu", 1}, {"uint2", 1},
      {"int2", 1}};
  /* clang-format on */
  return table[dtype > 0 && dtype <= OC_INT2 ? dtype : 0];
}

/* The bits of an element that hold its value. */
static inline size_t oc_dtype_bits(int dtype) {
  if (dtype == OC_UINT4 || dtype == OC_INT4 || dtype == OC_FLOAT4_E2M1FN) return 4;
  if (dtype == OC_UINT2 || dtype == OC_INT2) return 2;
  return 8 * oc_describe_dtype(dtype).size;
}

/* OC_NO_DTYPE if there is none of that name. */
static inline oc_dtype oc_dtype_named(const char* name) {
  for (int dtype = 0; dtype < OC_DTYPE_LIMIT; ++dtype) {
    if (strcmp(oc_describe_dtype(dtype).name, name) == 0) return (oc_dtype)dtype;
  }
  return OC_NO_DTYPE;
}

/* Looks in a call's attributes or variants; NULL if the case does not set it. */
static inline const oc_attribute* oc_find(const oc_attribute* const* list, int32_t count,
                                          const char* name) {
  for (int32_t i = 0; i < count; ++i) {
    if (strcmp(list[i]->name, name) == 0) return list[i];
  }
  return NULL;
}

#ifdef __cplusplus
}
#endif

#endif /* OPCONFORM_BACKEND_H */
