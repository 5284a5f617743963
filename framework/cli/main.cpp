#include "framework/cli/command_line.hpp"
#include "ops/builtin.hpp"

int main(int argc, char** argv) {
  return opconform::cli::run_command_line(argc, argv, opconform::ops::builtin_catalog);
}
