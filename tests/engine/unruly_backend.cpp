// A float32 `assign` that misbehaves, in the way named by `does=`, on three elements or more.
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <opconform/backend.hpp>
#include <vector>

namespace {

using opconform::abi::Call;
namespace abi = opconform::abi;

float* copy(const Call& call) {
  const oc_tensor& input = call.input(0);
  auto* output = call.output<float>(OC_FLOAT32, abi::shape(input));
  std::ranges::copy(abi::values<float>(input), output);
  return output;
}

int recurse(const volatile int* above) {
  const volatile int here = *above;
  return here == 0 ? recurse(&here) + here : 0;
}

std::map<std::string, abi::Kernel> misdeeds() {
  return {
      {"abort",
       [](const Call&) {
         std::fputs("last words \x1b[2J\n", stderr);
         std::abort();
       }},
      {"exit", [](const Call&) { _exit(7); }},
      {"overflow_stack",
       [](const Call&) {
         const int zero = 0;
         recurse(&zero);
       }},
      {"sleep", [](const Call&) { pause(); }},
      {"hang_or_dawdle",
       [](const Call& call) {
         if (call.input(0).elements == 3) pause();
         if (call.input(0).elements > 65536) usleep(1'300'000);
         copy(call);
       }},
      {"break_down", [](const Call&) { throw std::runtime_error("device lost"); }},
      {"refuse", [](const Call&) { throw abi::Refused("not today"); }},
      {"lack", [](const Call&) { throw abi::Unsupported("too long"); }},
      {"forget_output", [](const Call&) {}},
      {"absurd_shape",
       [](const Call& call) { call.output(OC_FLOAT32, std::vector<int64_t>{INT64_MAX, 4}); }},
      {"flood",
       [](const Call& call) {
         std::puts(std::string(100000, 'x').c_str());
         copy(call);
       }},
      {"write_before", [](const Call& call) { copy(call)[-1] = 0; }},
      {"read_ahead",
       [](const Call& call) {
         const volatile float* end = copy(call) + call.input(0).elements;
         static_cast<void>(*end);
       }},
      {"overread_heap",
       [](const Call& call) {
         const std::vector<float> scratch(static_cast<size_t>(call.input(0).elements));
         const volatile float* end = scratch.data() + scratch.size();
         copy(call)[0] += *end == 123.25F ? 1.0F : -0.0F;
       }},
      {"fail_later",
       [](const Call& call) {
         static int calls = 0;
         float* output = copy(call);
         if (++calls > 20) output[0] = 123.5F;
       }},
      {"fail_when_old",
       [](const Call& call) {
         const bool eager = std::string_view(call.variant("control").text) == "eager";
         if (call.variant("opset").ints[0] <= 18 && !eager) throw abi::Refused("too old");
         copy(call);
       }},
  };
}

}  // namespace

oc_status opconform_backend(const oc_setup* setup) {
  return abi::start(setup, [](const oc_setup& host) {
    const std::string does = host.option(&host, "does");
    if (does == "die_loading") std::abort();
    if (host.option(&host, "slack") != nullptr) host.set_memory(&host, 1, 16);
    abi::add_op(host, "Identity", abi::dtype_set(OC_FLOAT32), 0,
                [misdeed = misdeeds().at(does)](const Call& call) {
                  call.input(0).elements >= 3 ? misdeed(call) : static_cast<void>(copy(call));
                });
    host.add_variant(&host, "Identity", "opset", "21,19,18,13");
    host.add_variant(&host, "Identity", "control", "none,eager");
  });
}
