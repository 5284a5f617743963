// Whether two findings have one cause, and the finding that they then make together.
#pragma once

#include "framework/core/finding.hpp"
#include "framework/spec/op_spec.hpp"

namespace opconform::engine {

/// Which of two findings of one op is the one to show: the smaller case in the earlier dtype.
bool reads_better(const spec::OpSpec& spec, const Finding& left, const Finding& right);

/// For two new findings of one backend and op.
bool share_a_cause(const spec::OpSpec& spec, const Finding& left, const Finding& right);

/// Two patches of ordinary values in one dtype foretell a third. If these are such, `kept` is left
/// with only what their regions have in common.
void span_patches(const spec::OpSpec& spec, Finding& kept, const Finding& other);

/// `kept` keeps its case, and comes to cover all that `other` did.
void absorb(const spec::OpSpec& spec, Finding& kept, const Finding& other);

/// As `absorb`, for all but the regions.
void add_failures(const spec::OpSpec& spec, Finding& kept, const Finding& other);

/// If a named allowance explains the finding, it comes to need these too.
void add_needs(Finding& finding, const std::string& allowances);

/// The larger of two errors; nothing if either has no size.
std::optional<double> worse(std::optional<double> left, std::optional<double> right);

}  // namespace opconform::engine
