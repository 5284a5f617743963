#pragma once

#include <deque>

#include "framework/spec/op_spec.hpp"

namespace opconform::spec {

class Catalog {
 public:
  /// Throws SpecError for a spec that is incomplete, or whose name is taken.
  void add(OpSpec spec);

  /// In the order of their names.
  std::vector<const OpSpec*> all() const;
  /// By its name or its ONNX name; null if there is none.
  const OpSpec* find(std::string_view name) const;
  /// As `find`, but throws InputError.
  const OpSpec& named(std::string_view name) const;
  /// Those that match any of the globs; all if there are none. Throws InputError if one is idle.
  std::vector<const OpSpec*> select(const std::vector<std::string>& globs) const;

 private:
  [[noreturn]] void reject(std::string_view name) const;

  std::deque<OpSpec> specs_;
};

bool matches(const OpSpec& spec, std::string_view glob);

}  // namespace opconform::spec
