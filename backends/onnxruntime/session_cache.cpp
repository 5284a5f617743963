#include "backends/onnxruntime/session_cache.hpp"

namespace opconform::onnxruntime {
namespace {

constexpr size_t most_sessions = 256;
/// A model is small unless it has initializers, which its session holds a second time.
constexpr size_t most_model_bytes = 4 << 20;

}  // namespace

Ort::Session& SessionCache::get(const std::string& model) {
  if (const auto found = by_model_.find(model); found != by_model_.end()) {
    entries_.splice(entries_.begin(), entries_, found->second);
  } else {
    make_room(model.size());
    entries_.push_front({model, runtime_.open(model)});
    by_model_.emplace(entries_.front().model, entries_.begin());
    model_bytes_ += model.size();
  }
  return entries_.front().session;
}

void SessionCache::make_room(size_t model_bytes) {
  while (!entries_.empty() &&
         (entries_.size() >= most_sessions || model_bytes_ + model_bytes > most_model_bytes)) {
    model_bytes_ -= entries_.back().model.size();
    by_model_.erase(entries_.back().model);
    entries_.pop_back();
  }
}

}  // namespace opconform::onnxruntime
