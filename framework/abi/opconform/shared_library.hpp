// A library that is loaded at run time, so that a backend can say what is missing.
#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace opconform::device {

/// It stays loaded for the life of the process.
class SharedLibrary {
 public:
  /// Loads the first of `names` that it can. Otherwise it throws, beginning with `advice`.
  SharedLibrary(const std::vector<std::string>& names, std::string advice) {
    for (const std::string& name : names) {
      handle_ = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
      if (handle_ != nullptr) return;
      advice.append("\n  ").append(dlerror());
    }
    throw std::runtime_error(advice);
  }

  template <class Function>
  Function* find(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) throw std::runtime_error(dlerror());
    return reinterpret_cast<Function*>(address);
  }

 private:
  void* handle_ = nullptr;
};

}  // namespace opconform::device

#define OPCONFORM_SPELLING(name) #name

/// Calls a function of a SharedLibrary as its header declares it, under the versioned name that
/// the header's macros give it. Each place of use looks it up once.
#define OPCONFORM_FROM(library, name)                                                    \
  [&] {                                                                                  \
    static auto* const found = (library).find<decltype(name)>(OPCONFORM_SPELLING(name)); \
    return found;                                                                        \
  }()
