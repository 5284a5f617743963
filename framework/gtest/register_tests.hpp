// opconform's cells as tests of a user's own GoogleTest program.
#pragma once

#include <string>
#include <vector>

#include "framework/spec/catalog.hpp"

namespace opconform::gtest {

const spec::Catalog& builtin_ops();

/// Adds a test BACKEND/OP.DTYPE for each op and dtype that a backend declares. Call it before
/// RUN_ALL_TESTS(). `options` are those of `opconform run`, with one `--backend`; a mistake in them
/// becomes one test, which fails. `catalog` must outlive the tests. The CMake target defines where
/// `program` is, since that is known only when the caller is built.
void register_tests(const std::vector<std::string>& options,
                    const spec::Catalog& catalog = builtin_ops(),
                    const std::string& program = OPCONFORM_PROGRAM);

}  // namespace opconform::gtest
