#include "backends/onnxruntime/options.hpp"

#include <fmt/format.h>

#include <charconv>
#include <sstream>
#include <stdexcept>

#include "framework/onnx/op_table.hpp"

namespace opconform::onnxruntime {
namespace {

std::string text(const oc_setup& setup, const char* key) {
  const char* value = setup.option(&setup, key);
  if (value != nullptr && *value == '\0') {
    throw std::runtime_error(fmt::format("{}= needs a value", key));
  }
  return value ? value : "";
}

std::optional<int> number(const oc_setup& setup, const char* key, int least) {
  const std::string given = text(setup, key);
  if (given.empty()) return std::nullopt;
  int value = 0;
  const auto [end, error] = std::from_chars(given.data(), given.data() + given.size(), value);
  if (error != std::errc() || *end != '\0' || value < least) {
    throw std::runtime_error(
        fmt::format("{}= takes a whole number from {}, not '{}'", key, least, given));
  }
  return value;
}

std::unordered_map<std::string, std::string> pairs(const oc_setup& setup, const char* key) {
  std::unordered_map<std::string, std::string> found;
  std::istringstream list(text(setup, key));
  for (std::string pair; std::getline(list, pair, ';');) {
    const size_t equals = pair.find('=');
    if (equals == std::string::npos) {
      throw std::runtime_error(fmt::format("{}= takes KEY=VALUE;KEY=VALUE, not '{}'", key, pair));
    }
    found[pair.substr(0, equals)] = pair.substr(equals + 1);
  }
  return found;
}

bool fences_heap(const oc_setup& setup) {
  const std::string given = text(setup, "heap");
  if (given.empty() || given == "fenced" || given == "plain") return given != "plain";
  throw std::runtime_error(fmt::format("heap= takes fenced or plain, not '{}'", given));
}

}  // namespace

Options read_options(const oc_setup& setup) {
  return {.provider = text(setup, "provider"),
          .plugin = text(setup, "plugin"),
          .provider_options = pairs(setup, "provider_options"),
          .device = number(setup, "device", 0),
          .opset = number(setup, "opset", onnx::oldest_opset),
          .threads = number(setup, "threads", 1).value_or(1),
          .fences_heap = fences_heap(setup),
          .script_folder = text(setup, "script_folder")};
}

}  // namespace opconform::onnxruntime
