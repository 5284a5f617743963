#include <cmath>

#include "framework/gtest/properties.hpp"

namespace conform = opconform::gtest;

RC_GTEST_PROP(MyKernels, SqrtIsRight, ()) {
  const opconform::Case call = *conform::cases("sqrt", "float32", {"elements=..64"});
  const opconform::Tensor& x = call.inputs.at(0).value().tensor;
  std::vector<opconform::Tensor> y = conform::blank_outputs(call);
  for (int64_t i = 0; i < x.size(); ++i) y[0].set_real(i, std::sqrt(x.real(i)));
  RC_ASSERT(conform::objection(call, y) == "");
}

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  conform::register_tests({"--backend", MYLIB, "--cases", "200"});
  return RUN_ALL_TESTS();
}
