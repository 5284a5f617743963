#include "framework/core/allowances.hpp"

#include <fmt/format.h>

#include "framework/core/errors.hpp"
#include "framework/core/names.hpp"
#include "framework/core/text.hpp"

namespace opconform {

Grant Grant::parse(std::string_view text) {
  const size_t colon = text.find(':');
  const std::string_view kind = text.substr(0, colon);
  const std::string_view scope = colon == std::string_view::npos ? "*" : text.substr(colon + 1);
  if (kind.starts_with("ulps")) {
    const auto parts = split(scope, '=');
    const auto limit = parts.size() == 2 ? parse_number(parts[1]) : std::nullopt;
    if (!limit || !std::isfinite(*limit) || *limit <= 0) {
      throw InputError(fmt::format("allowance '{}' must read ulps:OP=N, with N above 0", text));
    }
    return {.ops = parts[0], .ulps = static_cast<double>(*limit)};
  }
  std::vector<std::string> known{"ulps:OP=N"};
  for (const AllowanceFlag& entry : allowance_flags) {
    if (same_name(entry.name, kind)) return {.ops = std::string(scope), .flag = entry.flag};
    known.emplace_back(entry.name);
  }
  reject_name("allowance", kind, known);
}

void Grant::apply(Allowances& allowances) const {
  if (flag != nullptr) allowances.*flag = true;
  allowances.ulps = std::max(allowances.ulps, ulps);
}

}  // namespace opconform
