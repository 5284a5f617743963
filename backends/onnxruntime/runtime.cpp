#include "backends/onnxruntime/runtime.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <numeric>

#include "backends/onnxruntime/provider.hpp"
#include "framework/onnx/model_builder.hpp"

namespace opconform::onnxruntime {
namespace {

/// Releases 1.N, whose C API has version N.
constexpr unsigned oldest_release = 20;
constexpr unsigned oldest_release_with_plugins = 23;

Ort::Env make_env(int threads) {
  // One pool for all sessions, or each would start threads of its own.
  Ort::ThreadingOptions threading;
  threading.SetGlobalIntraOpNumThreads(threads).SetGlobalInterOpNumThreads(1);
  threading.SetGlobalSpinControl(0);
  // Every error also comes back as a status, and refusals are routine here.
  Ort::Env env(threading, ORT_LOGGING_LEVEL_FATAL, "opconform");
  env.DisableTelemetryEvents();
  return env;
}

Ort::SessionOptions make_session_options() {
  Ort::SessionOptions options;
  options.SetGraphOptimizationLevel(ORT_DISABLE_ALL).DisablePerSessionThreads();
  // Either would keep memory in every cached session.
  options.DisableCpuMemArena().DisableMemPattern();
  options.SetLogSeverityLevel(ORT_LOGGING_LEVEL_FATAL);
  return options;
}

/// The C API does not tell, so this tries models of an op that no opset has changed.
int find_newest_opset(const Runtime& runtime) {
  const oc_tensor flag{.struct_size = sizeof(oc_tensor), .dtype = OC_BOOL, .elements = 1};
  const oc_tensor* inputs[] = {&flag};
  const oc_call call{.struct_size = sizeof(oc_call), .input_count = 1, .inputs = inputs};
  const auto open = [&](int opset) {
    const onnx::Op op{.type = "Not", .since = onnx::oldest_opset, .required_inputs = 1};
    runtime.open(onnx::ModelBuilder().build(op, call, {.opset = opset}).proto.SerializeAsString());
  };
  open(onnx::oldest_opset);  // If even this fails, its error is the reason that we cannot start.
  std::array<int, 64> later{};
  std::iota(later.begin(), later.end(), onnx::oldest_opset + 1);
  const auto first_refused = std::ranges::partition_point(later, [&](int opset) {
    try {
      open(opset);
      return true;
    } catch (const Ort::Exception&) {
      return false;
    }
  });
  return onnx::oldest_opset + static_cast<int>(first_refused - later.begin());
}

}  // namespace

void bind_api(const OrtApiBase& library, const Options& options) {
  unsigned release = ORT_API_VERSION;
  std::sscanf(library.GetVersionString(), "1.%u", &release);
  const unsigned needed = options.plugin.empty() ? oldest_release : oldest_release_with_plugins;
  // The table of functions only grows, so an older library serves all that we call of it.
  const OrtApi* api =
      release < needed ? nullptr : library.GetApi(std::min<unsigned>(release, ORT_API_VERSION));
  if (api == nullptr) {
    throw std::runtime_error(fmt::format("ONNX Runtime {} is too old: pass library= 1.{} or later",
                                         library.GetVersionString(), needed));
  }
  Ort::InitApi(api);
}

Runtime::Runtime(const Options& options)
    : env_(make_env(options.threads)),
      session_options_(make_session_options()),
      newest_opset_(find_newest_opset(*this)),
      provider_(select_provider(options, env_, session_options_)) {
  if (provider_ != cpu_provider || !options.fences_heap) return;
  Ort::ThrowOnError(Ort::GetApi().RegisterAllocator(env_, &heap_));
  session_options_.AddConfigEntry("session.use_env_allocators", "1");
}

Ort::Session Runtime::open(const std::string& model) const {
  return {env_, model.data(), model.size(), session_options_};
}

}  // namespace opconform::onnxruntime
