// Our readers, each with what must hold of it on any bytes. libFuzzer and a seeded test share them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "framework/core/random.hpp"

namespace opconform::fuzz {

struct Reader {
  const char* name;
  /// Whether it took the bytes. Any exception is a fault, as a crash is.
  bool (*read)(std::string_view bytes);
  /// Good inputs, to start from.
  std::vector<std::string> (*seeds)();
};

/// Of case files, known rules, `--where` and the wire. It also lowers `usable_memory`, since a few
/// bytes can ask for a tensor as large as that allows.
std::span<const Reader> readers();

/// With one word, number, stretch or byte changed.
std::string mutated(std::string bytes, Random& random);

}  // namespace opconform::fuzz
