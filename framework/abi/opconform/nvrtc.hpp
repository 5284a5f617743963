// NVIDIA's run-time compiler, which needs no GPU.
#pragma once

#include <cuda.h>
#include <nvrtc.h>

#include <memory>
#include <opconform/shared_library.hpp>
#include <sstream>

namespace opconform::device {

/// Loads a library of the CUDA toolkit from the loader's path, or from the toolkit's usual place.
inline SharedLibrary toolkit_library(const std::string& name, const std::vector<int>& versions) {
  std::vector<std::string> paths;
  for (const char* folder : {"", "/usr/local/cuda/lib64/"}) {
    for (const int version : versions) {
      paths.push_back(folder + name + ".so." + std::to_string(version));
    }
  }
  return {paths, name + " is missing: install CUDA's toolkit, or add it to LD_LIBRARY_PATH"};
}

class Nvrtc {
 public:
  std::string version() const {
    int major = 0;
    int minor = 0;
    OPCONFORM_FROM(library_, nvrtcVersion)(&major, &minor);
    return std::to_string(major) + "." + std::to_string(minor);
  }

  /// Machine code for a compute capability such as 90. `options` are separated by spaces.
  std::vector<char> compile(const std::string& source, const std::string& options,
                            int capability) const {
    std::vector<std::string> words{"--gpu-architecture=sm_" + std::to_string(capability)};
    std::istringstream rest(options);
    for (std::string word; rest >> word;) words.push_back(word);
    std::vector<const char*> pointers;
    for (const std::string& word : words) pointers.push_back(word.c_str());

    nvrtcProgram program = nullptr;
    check(OPCONFORM_FROM(library_, nvrtcCreateProgram)(&program, source.c_str(), {}, 0, {}, {}));
    const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(
        &program, OPCONFORM_FROM(library_, nvrtcDestroyProgram));
    size_t size = 0;
    if (OPCONFORM_FROM(library_, nvrtcCompileProgram)(program, static_cast<int>(pointers.size()),
                                                      pointers.data()) != NVRTC_SUCCESS) {
      check(OPCONFORM_FROM(library_, nvrtcGetProgramLogSize)(program, &size));
      std::vector<char> log(size + 1);
      check(OPCONFORM_FROM(library_, nvrtcGetProgramLog)(program, log.data()));
      throw std::runtime_error(std::string("a kernel does not compile: ") + log.data());
    }
    check(OPCONFORM_FROM(library_, nvrtcGetCUBINSize)(program, &size));
    std::vector<char> code(size);
    check(OPCONFORM_FROM(library_, nvrtcGetCUBIN)(program, code.data()));
    return code;
  }

 private:
  void check(nvrtcResult result) const {
    if (result == NVRTC_SUCCESS) return;
    throw std::runtime_error(OPCONFORM_FROM(library_, nvrtcGetErrorString)(result));
  }

  SharedLibrary library_ = toolkit_library("libnvrtc", {CUDA_VERSION / 1000, 12});
};

}  // namespace opconform::device
