#include "reports/tolerance_file.hpp"

#include "reports/json_field.hpp"

namespace opconform::reports {

Tolerance read_tolerance(const std::filesystem::path& node_test) {
  Tolerance tolerance;
  const std::filesystem::path path = node_test / "data.json";
  if (!std::filesystem::exists(path)) return tolerance;
  const Json json = parse_json_file(path);
  const Field file(json, path.string());
  if (const auto rtol = file.find("rtol")) tolerance.relative = static_cast<double>(rtol->number());
  if (const auto atol = file.find("atol")) tolerance.absolute = static_cast<double>(atol->number());
  return tolerance;
}

}  // namespace opconform::reports
