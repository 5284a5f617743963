// A float32 `assign` that misbehaves, in the way named by `does=`, on three elements or more.
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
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

/// Tells a test, by a file in the current folder, which processes are now stuck.
void get_stuck_with_a_child() {
  const pid_t child = fork();
  if (child != 0) std::ofstream("stuck", std::ios::app) << getpid() << ' ' << child << '\n';
  while (true) pause();
}

void take_memory(size_t mebibytes) {
  static std::vector<std::vector<char>> kept;
  kept.emplace_back(mebibytes << 20, 'x');
}

/// Set by `abs` of five elements or more.
bool spoilt = false;

void magnitude(const Call& call) {
  spoilt |= call.input(0).elements >= 5;
  float* output = copy(call);
  for (int64_t i = 0; i < call.input(0).elements; ++i) output[i] = std::abs(output[i]);
}

/// Those that leave something behind in the worker.
std::map<std::string, abi::Kernel> lasting_misdeeds() {
  return {
      {"fail_later",
       [](const Call& call) {
         static int calls = 0;
         float* output = copy(call);
         if (++calls > 20) output[0] = 123.5F;
       }},
      {"crash_later",
       [](const Call& call) {
         static int calls = 0;
         if (++calls > 20) std::abort();
         copy(call);
       }},
      {"fail_after_longer",
       [](const Call& call) {
         static int64_t longest = 0;
         longest = std::max(longest, call.input(0).elements);
         float* output = copy(call);
         if (longest > 100 && call.input(0).elements < 50) output[0] = 123.5F;
       }},
      {"fail_after_abs",
       [](const Call& call) {
         float* output = copy(call);
         if (spoilt) output[0] = 123.5F;
       }},
      {"fail_once",
       [](const Call& call) {
         float* output = copy(call);
         if (access("has_failed", F_OK) != 0 && std::ofstream("has_failed")) output[0] = 123.5F;
       }},
      {"leak",
       [](const Call& call) {
         take_memory(2);
         copy(call);
       }},
      {"round_upward",
       [](const Call& call) {
         std::fesetround(FE_UPWARD);
         copy(call);
       }},
      {"fork_and_return",
       [](const Call& call) {
         if (const pid_t child = fork(); child != 0) waitpid(child, nullptr, 0);
         copy(call);
       }},
      {"fork_and_stick", [](const Call&) { get_stuck_with_a_child(); }},
  };
}

/// Those against the worker's channel, which is descriptors 3 to 6.
std::map<std::string, abi::Kernel> misdeeds_on_the_wire() {
  const auto writes = [](int descriptor, const std::string& bytes) {
    return [=](const Call& call) {
      if (write(descriptor, bytes.data(), bytes.size()) < 0) std::abort();
      copy(call);
    };
  };
  return {
      {"send_word", writes(3, std::string(8, '\0'))},
      {"send_text", writes(3, "log")},
      {"close_descriptors",
       [](const Call& call) {
         closefrom(3);
         copy(call);
       }},
      {"scribble",
       [](const Call& call) {
         const std::string junk(4096, '\xEE');
         if (pwrite(5, junk.data(), junk.size(), 0) < 0) std::abort();
         copy(call);
       }},
  };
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
      {"dawdle",
       [](const Call& call) {
         usleep(50'000);
         copy(call);
       }},
      {"hang_or_dawdle",
       [](const Call& call) {
         if (call.input(0).elements == 3) pause();
         if (call.input(0).elements > 65536) usleep(1'300'000);
         copy(call);
       }},
      {"dawdle_by_size",
       [](const Call& call) {
         std::ofstream("calls", std::ios::app) << (call.input(0).elements > 32768 ? "." : "");
         if (call.input(0).elements > 32768)
           usleep(static_cast<useconds_t>(call.input(0).elements));
         copy(call);
       }},
      {"lack_memory",
       [](const Call& call) {
         if (call.input(0).elements > 50000) throw abi::Refused("in Pad: std::bad_alloc");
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
      {"hog",
       [](const Call&) {
         for (int taken = 0; taken < 1024; taken += 4) take_memory(4);
         pause();
       }},
      {"negative_extent",
       [](const Call& call) { call.output(OC_FLOAT32, std::vector<int64_t>{-3}); }},
      {"absurd_rank",
       [](const Call& call) { call.output(OC_FLOAT32, std::vector<int64_t>(1000, 1)); }},
      {"flood_for_ever",
       [](const Call&) {
         while (true) std::puts("again and again");
       }},
      {"fail_when_old",
       [](const Call& call) {
         const bool eager = std::string_view(call.variant("control").text) == "eager";
         if (call.variant("opset").ints[0] <= 18 && !eager) throw abi::Refused("too old");
         copy(call);
       }},
  };
}

void declare_doomed_ops(const oc_setup& host) {
  std::ofstream("loads", std::ios::app) << '.';
  for (const char* op :
       {"abs", "add", "assign", "cast", "concat", "conv", "exp", "gather", "matmul", "max_pool",
        "pad", "reduce_sum", "softmax", "top_k", "transpose", "uniform"})
    abi::add_op(host, op, ~uint64_t{0}, 0, [](const Call&) { std::abort(); });
}

}  // namespace

oc_status opconform_backend(const oc_setup* setup) {
  return abi::start(setup, [](const oc_setup& host) {
    const std::string does = host.option(&host, "does");
    if (does == "die_loading") std::abort();
    if (does == "exit_loading") _exit(0);
    if (does == "hang_loading") get_stuck_with_a_child();
    if (does == "always_abort") return declare_doomed_ops(host);
    if (does == "fail_after_abs")
      abi::add_op(host, "abs", abi::dtype_set(OC_FLOAT32), 0, magnitude);
    auto all = misdeeds();
    all.merge(lasting_misdeeds());
    all.merge(misdeeds_on_the_wire());
    if (host.option(&host, "slack") != nullptr) host.set_memory(&host, 1, 16);
    abi::add_op(host, "Identity", abi::dtype_set(OC_FLOAT32), 0,
                [misdeed = all.at(does)](const Call& call) {
                  call.input(0).elements >= 3 ? misdeed(call) : static_cast<void>(copy(call));
                });
    host.add_variant(&host, "Identity", "opset", "21,19,18,13");
    host.add_variant(&host, "Identity", "control", "none,eager");
  });
}
