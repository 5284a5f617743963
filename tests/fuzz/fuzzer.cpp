// libFuzzer's entry points, for the reader that OPCONFORM_READER names. scripts/fuzz builds it.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "framework/core/names.hpp"
#include "reports/files.hpp"
#include "tests/fuzz/readers.hpp"

namespace {

const opconform::fuzz::Reader& chosen_reader() {
  const char* given = std::getenv("OPCONFORM_READER");
  const std::string_view name = given != nullptr ? given : "";
  std::vector<std::string> names;
  for (const auto& reader : opconform::fuzz::readers()) {
    if (reader.name == name) return reader;
    names.emplace_back(reader.name);
  }
  opconform::reject_name("reader", name, names);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer sets these names.
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

/// Puts the seeds in the corpus, if the last argument is one.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  const std::filesystem::path corpus = (*arguments)[*count - 1];
  if (!is_directory(corpus)) return 0;
  for (int number = 0; const std::string& seed : chosen_reader().seeds())
    opconform::reports::write_file(corpus / fmt::format("seed-{}", number++), seed);
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
  opconform::Random random(seed);
  if (random.chance(0.5)) return LLVMFuzzerMutate(data, size, most);
  const std::string bytes = opconform::fuzz::mutated({data, data + size}, random);
  return bytes.copy(reinterpret_cast<char*>(data), most);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const opconform::fuzz::Reader& reader = chosen_reader();
  reader.read({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
