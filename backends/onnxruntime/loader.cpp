// Loads the user's ONNX Runtime, and only then the adapter.
//
// A process gets one libstdc++, the first that is loaded. ONNX's protobuf library would bring the
// system's, which is too old for a conda-forge build. So this module links none, and ONNX Runtime
// chooses.
#include <dlfcn.h>

#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>

#include "backends/onnxruntime/adapter.hpp"

namespace opconform::onnxruntime {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& cause) {
  throw std::runtime_error(cause +
                           ". Pass library=PATH: a libonnxruntime.so, or a folder that holds one, "
                           "such as a virtual environment after `pip install onnxruntime`");
}

fs::path library_within(const fs::path& root) {
  // One for each folder, where a build lies under several names: .so, .so.1 and .so.1.N.0.
  std::map<fs::path, fs::path> found;
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(root, fs::directory_options::skip_permission_denied)) {
    if (entry.path().filename().string().starts_with("libonnxruntime.so") && entry.exists()) {
      const fs::path path = fs::canonical(entry);
      fs::path& chosen = found[path.parent_path()];
      if (chosen.empty() || path < chosen) chosen = path;
    }
  }
  if (found.empty()) fail("there is no libonnxruntime.so under " + root.string());
  if (found.size() > 1) {
    std::string paths;
    for (const auto& [folder, path] : found) paths.append(" ").append(path);
    fail("there are several builds of ONNX Runtime under " + root.string() + ":" + paths);
  }
  return found.begin()->second;
}

fs::path choose_library(const char* option) {
  if (option == nullptr) {
    // In a package, that is a path of the builder's machine.
    std::error_code unreadable;
    return fs::exists(LIBRARY_FOUND_BY_CMAKE, unreadable) ? LIBRARY_FOUND_BY_CMAKE
                                                          : "libonnxruntime.so.1";
  }
  if (!fs::exists(option)) fail("there is no file '" + std::string(option) + "'");
  return fs::is_directory(option) ? library_within(option) : fs::absolute(option);
}

const OrtApiBase* load_library(const fs::path& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) fail(std::string("cannot load ONNX Runtime: ") + dlerror());
  void* entry = dlsym(library, "OrtGetApiBase");
  if (entry == nullptr) fail(path.string() + " is not ONNX Runtime: it has no OrtGetApiBase");
  return reinterpret_cast<const OrtApiBase* (*)()>(entry)();
}

auto load_adapter() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&load_library), &self);
  const fs::path path = fs::canonical(self.dli_fname).parent_path().parent_path() / ADAPTER_FILE;
  void* adapter = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (adapter == nullptr) throw std::runtime_error(dlerror());
  return reinterpret_cast<decltype(&opconform_onnxruntime_adapter)>(
      dlsym(adapter, "opconform_onnxruntime_adapter"));
}

}  // namespace
}  // namespace opconform::onnxruntime

oc_status opconform_backend(const oc_setup* setup) {
  using namespace opconform::onnxruntime;
  try {
    const OrtApiBase* library = load_library(choose_library(setup->option(setup, "library")));
    return load_adapter()(setup, library);
  } catch (const std::exception& error) {
    return setup->fail(setup, error.what());
  }
}
