// What the help of each command ends with. The tests run these lines, in this order.
#pragma once

namespace opconform::cli::examples {

inline constexpr const char* run = R"(
  opconform run --backend ./libmylib.so
  opconform run --backend eigen --op 'reduce_m*,sqrt' --dtype float32 --cases 50 --known eigen
  opconform run --backend my_kernels.py --op reduce_max --where rank=4 extent=1..5 --cases 50
  opconform run --backend ./libmylib.so --seed random --time-budget 60 --out nightly)";

inline constexpr const char* replay = R"(
  opconform replay case.json --backend ./libmylib.so
  opconform replay nightly/cases --backend ./libmylib.so --allow flush_subnormals)";

inline constexpr const char* merge = R"(
  opconform run --backend ./libmylib.so --shard 1/2 --out shard-1
  opconform run --backend ./libmylib.so --shard 2/2 --out shard-2
  opconform merge shard-1 shard-2 --out out)";

inline constexpr const char* accept = R"(
  opconform accept out --known known.json
  opconform accept nightly --known known.json --id 'exp-*' --reason 'The tail loop is missing')";

inline constexpr const char* diff = R"(
  opconform diff out nightly)";

inline constexpr const char* exporting = R"(
  opconform export case.json --format onnx
  opconform export case.json --format npy --out inputs)";

inline constexpr const char* list = R"(
  opconform list --op 'reduce_*'
  opconform list --backend ./libmylib.so)";

inline constexpr const char* describe = R"(
  opconform describe softmax
  opconform describe MatMul '*_pool')";

inline constexpr const char* audit = R"(
  opconform audit --op softmax --dtype float32)";

}  // namespace opconform::cli::examples
