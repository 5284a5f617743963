// Runs kernels on a device that has memory of its own. opencl.hpp and cuda.hpp open one.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <fstream>
#include <initializer_list>
#include <memory>
#include <opconform/backend.hpp>
#include <sstream>
#include <type_traits>
#include <vector>

namespace opconform::device {

/// Refers to host memory, which must outlive the launch.
struct Argument {
  enum class Use { value, read, written };

  Argument(Use how, std::span<const std::byte> memory) : use(how), bytes(memory) {}

  /// A scalar or a struct, of the very type that the kernel declares.
  template <class T>
    requires std::is_trivially_copyable_v<T> && (!std::is_pointer_v<T>)
  Argument(const T& value) : Argument(Use::value, std::as_bytes(std::span(&value, 1))) {}

  Use use;
  std::span<const std::byte> bytes;  ///< Empty memory reaches the kernel as a null pointer.
};

/// The memory from the first element of a tensor to its last.
inline Argument input(const oc_tensor& tensor) {
  int64_t last = 0;
  for (int axis = 0; axis < tensor.rank; ++axis) {
    last += (tensor.shape[axis] - 1) * tensor.strides[axis];
  }
  const size_t count = tensor.elements == 0 ? 0 : static_cast<size_t>(last) + 1;
  return {
      Argument::Use::read,
      {static_cast<const std::byte*>(tensor.data), count * oc_describe_dtype(tensor.dtype).size}};
}

inline Argument output(const abi::Call& call, oc_dtype dtype, abi::Extents shape, int index = 0) {
  const auto* memory = call.output<std::byte>(dtype, shape, index);
  size_t size = oc_describe_dtype(dtype).size;
  for (const int64_t extent : shape) size *= static_cast<size_t>(extent);
  return {Argument::Use::written, {memory, size}};
}

/// With the dtype and shape of a right result, for a kernel that has no shape logic.
inline Argument output(const abi::Call& call, int index = 0) {
  return output(call, call.expected(index).dtype, abi::shape(call.expected(index)), index);
}

struct Grid {
  std::array<size_t, 3> groups{1, 1, 1};  ///< CUDA's blocks.
  std::array<size_t, 3> items{1, 1, 1};   ///< In each group: CUDA's threads.

  /// One axis of groups of `size`, with at least `count` items in all.
  static Grid covering(int64_t count, int64_t size) {
    return {{static_cast<size_t>((count + size - 1) / size), 1, 1},
            {static_cast<size_t>(size), 1, 1}};
  }
};

/// Compiled code. It lasts as long as the process.
struct Program {
  void* handle = nullptr;
};

struct Kernel {
  void* handle = nullptr;
};

/// Every launch moves its arguments to the device, waits, and moves them back, so an error of the
/// device belongs to the call that caused it. Errors are thrown, for abi::add_op to report.
class Device {
 public:
  using Arguments = std::initializer_list<Argument>;
  /// One for each argument that is memory: a cl_mem, or a CUDA device pointer.
  using Handles = std::span<void* const>;

  virtual ~Device() = default;

  /// `options` are the compiler's, separated by spaces.
  virtual Program compile(const std::string& source, const std::string& options) = 0;
  virtual Kernel kernel(Program program, const std::string& name) = 0;

  /// Compiles a file. `path` may be what oc_setup's option() returns.
  Program load(const char* path, const std::string& options = "") {
    if (path == nullptr) throw std::runtime_error("no file of kernels is named");
    const std::ifstream file(path);
    if (!file) throw std::runtime_error(std::string("cannot read ") + path);
    std::ostringstream source;
    source << file.rdbuf();
    return compile(source.str(), options);
  }

  /// A grid with no group runs nothing.
  void launch(Kernel kernel, const Grid& grid, Arguments arguments) {
    if (std::ranges::count(grid.groups, 0) > 0) return;
    run(arguments, [&](Handles handles) {
      values_.clear();
      for (const Argument& argument : arguments) {
        values_.push_back(argument.use == Argument::Use::value
                              ? argument.bytes
                              : std::as_bytes(handles.subspan(values_.size(), 1)));
      }
      enqueue(kernel, grid, values_);
    });
  }

  /// For work that launches by itself, such as a vendor's library. Written memory reaches the
  /// device with its present contents, so that what a kernel skips stays poisoned.
  void run(Arguments arguments, const std::function<void(Handles)>& work) {
    collect(arguments);
    padded_ ? send_padded() : send_exact();
    handles_.clear();
    for (const Argument& argument : arguments) {
      handles_.push_back(is_memory(argument) ? region_at(argument)->buffer.get() : nullptr);
    }
    work(handles_);
    finish();
    padded_ ? fetch_padded() : fetch_exact();
    regions_.clear();
  }

 protected:
  using Buffer = std::shared_ptr<void>;
  using Bytes = std::span<const std::byte>;

  /// Reads `buffers=padded|exact`. `part_alignment` is what the offset of a part must divide by.
  void choose_buffers(const oc_setup& setup, bool padded_by_default, size_t part_alignment) {
    const char* given = setup.option(&setup, "buffers");
    const std::string_view choice = given ? given : padded_by_default ? "padded" : "exact";
    if (choice != "padded" && choice != "exact") {
      throw std::runtime_error("buffers= takes padded or exact");
    }
    padded_ = choice == "padded";
    part_alignment_ = part_alignment;
    if (!padded_) return;
    setup.cannot_check(&setup, "stray_reads", "on the device, seen only if they spoil a result");
    if (part_alignment > 1) {
      setup.cannot_check(&setup, "misaligned_inputs", "the device aligns its buffers");
    }
  }

  /// For exact buffers that are not the worker's own memory.
  void declare_unguarded(const oc_setup& setup) const {
    if (padded_) return;
    for (const char* kind : {"out_of_bounds", "input_modified"}) {
      setup.cannot_check(&setup, kind, "with buffers=exact, only a checker can see it");
    }
  }

  virtual Buffer allocate(size_t size) = 0;
  /// A buffer of just these bytes.
  virtual Buffer mirror(Bytes bytes) = 0;
  virtual Buffer part(const Buffer& whole, size_t offset, size_t size) = 0;
  virtual void write(const Buffer& buffer, Bytes bytes) = 0;
  virtual void read(const Buffer& buffer, std::span<std::byte> bytes) = 0;
  virtual void enqueue(Kernel kernel, const Grid& grid, std::span<const Bytes> values) = 0;
  virtual void finish() = 0;

 private:
  /// Holds the surplus of a whole work-group of 1,024 floats.
  static constexpr size_t margin = 4096;

  /// An input and the output that replaces it share one.
  struct Region {
    std::span<std::byte> host;
    size_t argument = 0;
    bool written = false;
    size_t offset = 0;  ///< In the arena.
    Buffer buffer;

    /// Around an input it is huge as a float of any width, so that a stray read spoils the result.
    /// Around an output it is not, or adding to it would change nothing.
    std::byte canary() const { return written ? std::byte{0x41} : std::byte{0x7A}; }
  };

  static bool is_memory(const Argument& argument) {
    return argument.use != Argument::Use::value && !argument.bytes.empty();
  }

  std::vector<Region>::iterator region_at(const Argument& argument) {
    return std::ranges::find_if(regions_, [&](const Region& region) {
      return region.host.data() == argument.bytes.data();
    });
  }

  void collect(Arguments arguments) {
    regions_.clear();
    for (const Argument& argument : arguments) {
      if (!is_memory(argument)) continue;
      auto region = region_at(argument);
      if (region == regions_.end()) region = regions_.emplace(region);
      if (argument.bytes.size() > region->host.size()) {
        region->host = {const_cast<std::byte*>(argument.bytes.data()), argument.bytes.size()};
      }
      region->argument = static_cast<size_t>(&argument - arguments.begin());
      region->written |= argument.use == Argument::Use::written;
    }
  }

  void send_exact() {
    for (Region& region : regions_) region.buffer = mirror(region.host);
  }

  void fetch_exact() {
    for (const Region& region : regions_) {
      if (region.written) read(region.buffer, region.host);
    }
  }

  /// All regions lie in one arena, between canaries, so a launch costs one transfer each way.
  void send_padded() {
    image_.clear();
    for (Region& region : regions_) {
      // Where the device allows it, memory is as misaligned as the case made it on the host.
      const size_t skew = reinterpret_cast<uintptr_t>(region.host.data()) % 256;
      const size_t start = (image_.size() + 2 * margin - 1) / margin * margin + skew;
      region.offset = (start + part_alignment_ - 1) / part_alignment_ * part_alignment_;
      image_.resize(region.offset, region.canary());
      image_.insert(image_.end(), region.host.begin(), region.host.end());
      image_.resize(image_.size() + margin, region.canary());
    }
    if (image_.empty()) return;
    if (image_.size() > arena_size_) {
      arena_.reset();
      arena_size_ = image_.size() + image_.size() / 4;
      arena_ = allocate(arena_size_);
    }
    write(arena_, image_);
    for (Region& region : regions_) region.buffer = part(arena_, region.offset, region.host.size());
  }

  void check_canaries(const Region& region, size_t start) const {
    const Bytes zone = Bytes(image_).subspan(start, margin);
    const std::byte canary = region.canary();
    if (zone[0] == canary && std::memcmp(zone.data(), zone.data() + 1, margin - 1) == 0) return;
    const auto damage =
        std::ranges::find_if(zone, [&](std::byte value) { return value != canary; });
    throw abi::OutOfBounds("wrote byte " + std::to_string(&*damage - &image_[region.offset]) +
                           " of device argument " + std::to_string(region.argument) +
                           ", which has " + std::to_string(region.host.size()) + " bytes");
  }

  void fetch_padded() {
    if (image_.empty()) return;
    read(arena_, image_);
    for (const Region& region : regions_) {
      check_canaries(region, region.offset + region.host.size());
      check_canaries(region, region.offset - margin);
    }
    for (const Region& region : regions_) {
      const std::byte* now = &image_[region.offset];
      if (region.written) {
        std::memcpy(region.host.data(), now, region.host.size());
      } else if (std::memcmp(region.host.data(), now, region.host.size()) != 0) {
        throw abi::InputModified("device argument " + std::to_string(region.argument) +
                                 " was changed");
      }
    }
  }

  bool padded_ = true;
  size_t part_alignment_ = 1;
  Buffer arena_;
  size_t arena_size_ = 0;
  std::vector<std::byte> image_;
  std::vector<Region> regions_;
  std::vector<void*> handles_;
  std::vector<Bytes> values_;
};

/// The index of the description that `device=` names, by index or by a part in any case.
inline size_t choose_among(const std::vector<std::string>& descriptions, const std::string& api,
                           const char* wanted) {
  const bool by_index = std::strspn(wanted, "0123456789") == std::strlen(wanted);
  std::string listing;
  for (size_t index = 0; index < descriptions.size(); ++index) {
    if (by_index ? std::to_string(index) == wanted
                 : strcasestr(descriptions[index].c_str(), wanted) != nullptr) {
      return index;
    }
    listing += "\n  " + std::to_string(index) + ": " + descriptions[index];
  }
  throw std::runtime_error("no " + api + " device matches device=" + wanted +
                           "; the devices are:" + listing);
}

}  // namespace opconform::device
