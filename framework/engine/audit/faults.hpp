// Faults that can be put into any spec's reference without knowing what it computes.
#pragma once

#include "framework/spec/call.hpp"

namespace opconform::engine {

using Results = std::vector<Tensor>;

struct Fault {
  std::string name;
  /// The faulty results, given the ideal ones; nothing if the fault does not bear on this call.
  std::function<std::optional<Results>(const spec::Call&, const Results& ideal)> apply;
};

std::vector<Fault> faults_for(const spec::OpSpec& spec);

}  // namespace opconform::engine
