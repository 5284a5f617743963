#include <fmt/core.h>

#include <Eigen/Core>
#include <opconform/backend.hpp>

#include "ops.hpp"

namespace opconform::eigen {
namespace {

void declare(const oc_setup& setup) {
  const std::string version =
      fmt::format("{}.{}.{}", EIGEN_WORLD_VERSION, EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION);
  const std::string device = fmt::format("cpu, {}", Eigen::SimdInstructionSetsInUse());
  setup.identify(&setup, "eigen", version.c_str(), device.c_str());
  // Eigen's sums and products accumulate in the scalar type of the expression.
  setup.allow(&setup, "half_accumulation");
  setup.cannot_check(&setup, "wrong_shape", "Eigen writes into a map whose shape its caller gives");
  setup.cannot_check(&setup, "wrong_dtype", "Eigen writes into a map whose type its caller gives");

  add_arithmetic(setup);
  add_cast(setup);
  add_creation(setup);
  add_filling(setup);
  add_functions(setup);
  add_logic(setup);
  add_matmul(setup);
  add_padding(setup);
  add_random(setup);
  add_rearranging(setup);
  add_reductions(setup);
  add_row_reductions(setup);
  add_scans(setup);
  add_views(setup);
}

}  // namespace
}  // namespace opconform::eigen

oc_status opconform_backend(const oc_setup* setup) {
  return opconform::abi::start(setup, opconform::eigen::declare);
}
