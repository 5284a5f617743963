// Compiles kernels with NVRTC, which needs no GPU, and prints the size of each program.
//
//   compile_for_cuda CAPABILITY FILE...
//
// A .cl file is one of backends/device/kernels, and is compiled for each type that it computes in.
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <opconform/nvrtc.hpp>

#include "backends/device/program_text.hpp"

namespace {

using namespace opconform::device;

void compile(const Nvrtc& compiler, int capability, const std::filesystem::path& file) {
  const auto build = [&](const std::string& text, const std::string& options) {
    std::printf("%s: %zu bytes\n", file.c_str(),
                compiler.compile(text, options, capability).size());
  };
  if (file.extension() == ".cu") {
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    return build(text.str(), "");
  }
  using enum Arithmetic;
  for (const Arithmetic arithmetic : {float32, float64, int64, uint64}) {
    build(program_text(cuda_dialect(), file.filename().string(), arithmetic),
          cuda_dialect().options);
  }
}

}  // namespace

int main(int count, char** arguments) {
  try {
    const Nvrtc compiler;
    for (int i = 2; i < count; ++i) compile(compiler, std::stoi(arguments[1]), arguments[i]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
