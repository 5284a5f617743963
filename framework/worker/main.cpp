// The worker for backends that are shared libraries.
#include <dlfcn.h>

#include <string>

#include "framework/worker/serve.hpp"

namespace {

oc_status start_library(const std::string& path, const oc_setup& setup) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return setup.fail(&setup, dlerror());
  auto* entry = reinterpret_cast<decltype(&opconform_backend)>(dlsym(library, "opconform_backend"));
  if (entry == nullptr) {
    return setup.fail(&setup, "it does not define opconform_backend(); see opconform/backend.h");
  }
  return entry(&setup);
}

}  // namespace

int main(int count, char** arguments) {
  using enum opconform::worker::Transport;
  const bool launched = count > 1 && std::string_view(arguments[1]) == "--stdio";
  opconform::worker::serve(start_library, launched ? standard_streams : shared_memory);
}
