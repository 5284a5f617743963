#include "framework/spec/catalog.hpp"

#include <algorithm>

#include "framework/core/errors.hpp"
#include "framework/core/names.hpp"

namespace opconform::spec {

bool matches(const OpSpec& spec, std::string_view glob) {
  return matches_glob(glob, spec.name) ||
         (!spec.onnx_name.empty() && matches_glob(glob, spec.onnx_name));
}

void Catalog::add(OpSpec spec) {
  if (spec.name.empty() || spec.dtypes.empty() || !spec.draw || !spec.signature) {
    throw SpecError("the spec of " + spec.name +
                    " is at fault: it needs a name, dtypes, draw and signature");
  }
  if (find(spec.name) != nullptr || find(spec.onnx_name) != nullptr) {
    throw SpecError("the spec of " + spec.name +
                    " is at fault: another has that name or ONNX name");
  }
  specs_.push_back(std::move(spec));
}

std::vector<const OpSpec*> Catalog::all() const {
  std::vector<const OpSpec*> sorted;
  sorted.reserve(specs_.size());
  for (const OpSpec& spec : specs_) sorted.push_back(&spec);
  std::ranges::sort(sorted, {}, &OpSpec::name);
  return sorted;
}

const OpSpec* Catalog::find(std::string_view name) const {
  const auto found = std::ranges::find_if(specs_, [&](const OpSpec& spec) {
    return same_name(spec.name, name) ||
           (!spec.onnx_name.empty() && same_name(spec.onnx_name, name));
  });
  return found == specs_.end() ? nullptr : &*found;
}

const OpSpec& Catalog::named(std::string_view name) const {
  const OpSpec* spec = find(name);
  if (spec == nullptr) reject(name);
  return *spec;
}

std::vector<const OpSpec*> Catalog::select(const std::vector<std::string>& globs) const {
  std::vector<const OpSpec*> selected = all();
  if (globs.empty()) return selected;
  for (const std::string& glob : globs) {
    if (std::ranges::none_of(specs_, [&](const OpSpec& spec) { return matches(spec, glob); }))
      reject(glob);
  }
  std::erase_if(selected, [&](const OpSpec* spec) {
    return std::ranges::none_of(globs,
                                [&](const std::string& glob) { return matches(*spec, glob); });
  });
  return selected;
}

void Catalog::reject(std::string_view name) const {
  std::vector<std::string> known;
  for (const OpSpec* spec : all()) known.push_back(spec->name);
  reject_name("op", name, known);
}

}  // namespace opconform::spec
