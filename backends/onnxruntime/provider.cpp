#include "backends/onnxruntime/provider.hpp"

#include <fmt/format.h>
#include <onnxruntime_session_options_config_keys.h>
#include <strings.h>

#include <algorithm>
#include <filesystem>

namespace opconform::onnxruntime {
namespace {

/// "cuda" names CUDAExecutionProvider.
bool names(const std::string& given, const std::string& provider) {
  return strcasecmp(given.c_str(), provider.c_str()) == 0 ||
         strcasecmp((given + "ExecutionProvider").c_str(), provider.c_str()) == 0;
}

/// With no provider= the first is taken.
std::string choose(const std::vector<std::string>& providers, const std::string& given,
                   std::string_view owner, std::string_view advice) {
  const auto found = std::ranges::find_if(
      providers, [&](const std::string& name) { return given.empty() || names(given, name); });
  if (found != providers.end()) return *found;
  throw std::runtime_error(fmt::format("{} has no provider '{}', only {}{}", owner, given,
                                       fmt::join(providers, ", "), advice));
}

std::vector<Ort::ConstEpDevice> load_plugin(const std::string& path, Ort::Env& env) {
  const std::vector<Ort::ConstEpDevice> built_in = env.GetEpDevices();
  try {
    // ONNX Runtime would look for a relative path beside its own library.
    env.RegisterExecutionProviderLibrary("plugin", std::filesystem::absolute(path));
  } catch (const Ort::Exception& error) {
    throw std::runtime_error(fmt::format(
        "plugin= takes the shared library of a plugin execution provider: {}", error.what()));
  }
  std::vector<Ort::ConstEpDevice> devices = env.GetEpDevices();
  std::erase_if(devices, [&](const OrtEpDevice* device) {
    return std::ranges::any_of(built_in, [&](const OrtEpDevice* old) { return old == device; });
  });
  if (devices.empty()) {
    throw std::runtime_error(
        fmt::format("the plugin {} found no device: install the device's driver", path));
  }
  return devices;
}

std::string append_plugin(const Options& options, Ort::Env& env, Ort::SessionOptions& session) {
  std::vector<Ort::ConstEpDevice> devices = load_plugin(options.plugin, env);
  std::vector<std::string> providers;
  for (const Ort::ConstEpDevice& device : devices) {
    if (!std::ranges::count(providers, device.EpName())) providers.emplace_back(device.EpName());
  }
  std::string name = choose(providers, options.provider, "the plugin", "");
  std::erase_if(devices, [&](const Ort::ConstEpDevice& device) { return device.EpName() != name; });
  const auto index = static_cast<size_t>(options.device.value_or(0));
  if (index >= devices.size()) {
    throw std::runtime_error(fmt::format("{} has no device {}: pass device= from 0 to {}", name,
                                         index, devices.size() - 1));
  }
  session.AppendExecutionProvider_V2(env, {devices[index]}, options.provider_options);
  return name;
}

std::string append_built_in(const Options& options, Ort::SessionOptions& session) {
  if (options.device) {
    throw std::runtime_error(
        "device= chooses among a plugin's devices: pass plugin=, or the provider's own "
        "provider_options=device_id=N");
  }
  std::string name =
      choose(Ort::GetAvailableProviders(), options.provider.empty() ? "cpu" : options.provider,
             "this build of ONNX Runtime",
             ". Pass library= a build that has it, or plugin= the provider's shared library");
  if (name == cpu_provider) {
    if (options.provider_options.empty()) return name;
    throw std::runtime_error("the CPU provider takes no provider_options=: pass provider= too");
  }
  if (name == "CUDAExecutionProvider") {
    Ort::CUDAProviderOptions cuda;
    cuda.Update(options.provider_options);
    session.AppendExecutionProvider_CUDA_V2(*cuda);
  } else if (name == "TensorrtExecutionProvider") {
    Ort::TensorRTProviderOptions tensorrt;
    tensorrt.Update(options.provider_options);
    session.AppendExecutionProvider_TensorRT_V2(*tensorrt);
  } else {
    session.AppendExecutionProvider(name, options.provider_options);
  }
  return name;
}

}  // namespace

std::string select_provider(const Options& options, Ort::Env& env, Ort::SessionOptions& session) {
  std::string name = options.plugin.empty() ? append_built_in(options, session)
                                            : append_plugin(options, env, session);
  if (name != cpu_provider) session.AddConfigEntry(kOrtSessionOptionsDisableCPUEPFallback, "1");
  return name;
}

}  // namespace opconform::onnxruntime
