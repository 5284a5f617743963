// Declares every ONNX op, with the variants that apply to it.
#include "backends/onnxruntime/adapter.hpp"

#include <fmt/format.h>
#include <opconform/backend.hpp>

#include <algorithm>

#include "backends/onnxruntime/node_runner.hpp"
#include "backends/onnxruntime/options.hpp"
#include "backends/onnxruntime/provider.hpp"
#include "backends/onnxruntime/runtime.hpp"
#include "backends/onnxruntime/script.hpp"

namespace opconform::onnxruntime {
namespace {

/// A choice between two ways to write the model.
struct Switch {
  const char* name;
  const char* off;
  const char* on;
  bool onnx::ModelForm::* field;
  bool (*applies)(const onnx::Op&);
};

constexpr Switch switches[] = {
    {"dimensions", "dynamic", "static", &onnx::ModelForm::static_dimensions,
     [](const onnx::Op& op) { return op.required_inputs != 0; }},
    {"parameters", "input", "initializer", &onnx::ModelForm::initializers,
     [](const onnx::Op& op) {
       return op.required_inputs == onnx::variadic || op.required_inputs + op.optional_inputs > 1;
     }},
    {"omitted", "left_off", "empty_name", &onnx::ModelForm::empty_names,
     [](const onnx::Op& op) { return op.optional_inputs > 0; }},
};

onnx::ModelForm chosen_form(const onnx::Op& op, const abi::Call& call) {
  onnx::ModelForm form{.opset = static_cast<int>(call.variant("opset").ints[0])};
  for (const Switch& choice : switches) {
    form.*choice.field =
        choice.applies(op) && std::string_view(call.variant(choice.name).text) == choice.on;
  }
  return form;
}

void declare_op(const oc_setup& setup, const onnx::Op& op, int oldest, int newest,
                NodeRunner& runner, const ScriptWriter* scripts) {
  // The newest is the plainest: it can express every call, so any finding can shrink towards it.
  std::vector<int> opsets;
  for (int opset = newest; opset >= std::max(oldest, op.since); --opset) opsets.push_back(opset);
  if (opsets.empty()) return;

  abi::add_op(setup, op.type, OC_EVERY_DTYPE, OC_VALIDATES,
              [&op, &runner, scripts](const abi::Call& call) {
                if (scripts != nullptr) scripts->write(op, call, chosen_form(op, call));
                runner.run(op, call, chosen_form(op, call));
              });
  setup.add_variant(&setup, op.type, "opset", fmt::to_string(fmt::join(opsets, ",")).c_str());
  for (const Switch& choice : switches) {
    if (!choice.applies(op)) continue;
    setup.add_variant(&setup, op.type, choice.name,
                      fmt::format("{},{}", choice.off, choice.on).c_str());
  }
}

void declare_memory(const oc_setup& setup, const std::string& provider) {
  if (provider == cpu_provider) return;
  for (const char* kind : {"out_of_bounds", "unwritten_output", "input_modified"}) {
    setup.cannot_check(&setup, kind, "the provider may work on its own copies of the tensors");
  }
  constexpr size_t xnn_extra_bytes = 16;
  if (provider == "XnnpackExecutionProvider") setup.set_memory(&setup, 1, xnn_extra_bytes);
}

void declare(const oc_setup& setup, const OrtApiBase& library) {
  const Options options = read_options(setup);
  bind_api(library, options);
  // Never destroyed: at exit, a provider's library may be gone before its sessions are.
  static Runtime& runtime = *new Runtime(options);
  static NodeRunner& runner = *new NodeRunner(runtime);
  if (options.opset > runtime.newest_opset()) {
    throw std::runtime_error(fmt::format("ONNX Runtime {} loads no opset {}: pass opset= up to {}",
                                         library.GetVersionString(), *options.opset,
                                         runtime.newest_opset()));
  }

  setup.identify(&setup, "onnxruntime", library.GetVersionString(), runtime.provider().c_str());
  // ONNX does not say whether RandomUniform may return `high`.
  setup.allow(&setup, "closed_upper_bound:uniform*");
  declare_memory(setup, runtime.provider());
  if (runtime.provider() == cpu_provider) setup.fork_workers(&setup);
  static const ScriptWriter scripts(options, runtime.provider());
  for (const onnx::Op& op : onnx::ops()) {
    declare_op(setup, op, options.opset.value_or(onnx::oldest_opset),
               options.opset.value_or(runtime.newest_opset()), runner,
               options.script_folder.empty() ? nullptr : &scripts);
  }
}

}  // namespace
}  // namespace opconform::onnxruntime

oc_status opconform_onnxruntime_adapter(const oc_setup* setup, const OrtApiBase* library) {
  return opconform::abi::start(setup, [library](const oc_setup& started) {
    opconform::onnxruntime::declare(started, *library);
  });
}
