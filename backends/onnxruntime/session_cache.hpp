// Keeps the most recently used sessions, since opening one costs as much as dozens of small runs.
#pragma once

#include <onnxruntime_cxx_api.h>

#include <list>
#include <string>
#include <string_view>
#include <unordered_map>

#include "backends/onnxruntime/runtime.hpp"

namespace opconform::onnxruntime {

class SessionCache {
 public:
  explicit SessionCache(const Runtime& runtime) : runtime_(runtime) {}

  /// The session for a serialised model, valid until the next get(). Throws Ort::Exception.
  Ort::Session& get(const std::string& model);

 private:
  struct Entry {
    std::string model;
    Ort::Session session;
  };

  void make_room(size_t model_bytes);

  const Runtime& runtime_;
  /// The most recently used is first.
  std::list<Entry> entries_;
  std::unordered_map<std::string_view, std::list<Entry>::iterator> by_model_;
  size_t model_bytes_ = 0;
};

}  // namespace opconform::onnxruntime
