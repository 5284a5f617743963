// Two kernels, each with a bug to find.

__kernel void relu(__global const float* x, __global float* y, long count) {
  const long i = get_global_id(0);
  if (i <= count) y[i] = i < count && x[i] > 0 ? x[i] : 0;  // Bug: it writes y[count].
}

// One work-group of 64.
__kernel void sum(__global const float* x, __global float* total, long count) {
  __local float parts[64];
  const int id = get_local_id(0);
  float part = 0;
  for (long i = id; i < count; i += 64) part += x[i];
  parts[id] = part;
  // Bug: no barrier. A device that runs the work-items in order gets the right sum anyway.
  if (id == 63) {
    for (int other = 0; other < 63; ++other) part += parts[other];
    *total = part;
  }
}
