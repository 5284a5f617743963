// Which ops of ONNX's default domain the catalog does not claim.
#pragma once

#include <cstdlib>
#include <set>
#include <string>

#include "framework/core/names.hpp"
#include "framework/spec/catalog.hpp"

namespace opconform::testing {

inline const std::set<std::string> ops_out_of_scope{
    // Control flow, sequences and optionals are not calls on tensors.
    "If", "Loop", "Scan", "ConcatFromSequence", "SequenceAt", "SequenceConstruct", "SequenceEmpty",
    "SequenceErase", "SequenceInsert", "SequenceLength", "SequenceMap", "SplitToSequence",
    "Optional", "OptionalGetElement", "OptionalHasElement",
    // Text and images.
    "RegexFullMatch", "StringConcat", "StringNormalizer", "StringSplit", "TfIdfVectorizer",
    "ImageDecoder",
    // Deprecated.
    "Scatter", "Upsample",
    // No spec is written.
    "RNN", "GRU", "LSTM", "DeformConv", "RoiAlign", "MaxRoiPool", "NonMaxSuppression", "DFT",
    "STFT", "MelWeightMatrix", "GridSample", "AffineGrid", "Col2Im", "Det", "MaxUnpool",
    "LinearAttention", "CausalConvWithState"};

/// OPCONFORM_OPS narrows a test to some ops, as `--op` does a run.
inline const char* chosen_ops() { return std::getenv("OPCONFORM_OPS"); }

inline bool is_chosen(const spec::Catalog& catalog, const std::string& onnx_name) {
  if (ops_out_of_scope.contains(onnx_name)) return false;
  if (chosen_ops() == nullptr) return true;
  const spec::OpSpec* spec = catalog.find(onnx_name);
  return std::ranges::any_of(split(chosen_ops(), ','), [&](const std::string& glob) {
    return spec != nullptr ? matches(*spec, glob) : same_name(glob, onnx_name);
  });
}

}  // namespace opconform::testing
