// Softmax along the last axis, one block of 64 threads to a row, with two bugs to find.

__device__ float across_block(float own, bool maximum) {
  __shared__ float parts[64];
  parts[threadIdx.x] = own;
  __syncthreads();
  float all = parts[0];
  for (int i = 1; i < 64; ++i) all = maximum ? fmaxf(all, parts[i]) : all + parts[i];
  // Bug: no second __syncthreads(), so the next use of `parts` may overtake these reads.
  return all;
}

extern "C" __global__ void softmax(const float* x, float* y, long long length) {
  x += blockIdx.x * length;
  y += blockIdx.x * length;
  float peak = x[0];
  for (long long i = threadIdx.x; i < length; i += 64) peak = fmaxf(peak, x[i]);
  peak = across_block(peak, true);
  float total = 0;
  for (long long i = threadIdx.x; i < length; i += 64) total += expf(x[i] - peak);
  total = across_block(total, false);
  // Bug: a row of more than 64 is written in whole blocks.
  const long long end = length <= 64 ? length : (length + 63) / 64 * 64;
  for (long long i = threadIdx.x; i < end; i += 64) y[i] = expf(x[i] - peak) / total;
}
