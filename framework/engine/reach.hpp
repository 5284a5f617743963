// Which classes of each feature the cases of a cell have reached.
#pragma once

#include "framework/core/report.hpp"
#include "framework/spec/call.hpp"

namespace opconform::engine {

/// A class is listed if the spec or the backend names it, or if a case that had it was drawn. Its
/// name is the text of a condition, so that `--where` can aim at it.
class ReachCounter {
 public:
  ReachCounter(const spec::OpSpec& spec, const generators::Domain& domain);

  /// A case that was drawn but not judged only lists its classes.
  void count(const Case& call, const spec::Assessment& assessment, bool judged);
  Reach finish() const;

 private:
  /// One bit for each class of a feature.
  using Classes = uint64_t;

  struct Feature {
    std::string name;
    std::vector<std::string> classes;
    Classes listed = 0;
    std::vector<int64_t> cases;
  };

  void add(std::string name, std::vector<std::string> classes, Classes listed);

  const spec::OpSpec& spec_;
  const generators::Domain& domain_;
  std::vector<Feature> features_;  ///< In the order in which `count` goes through them.
};

}  // namespace opconform::engine
