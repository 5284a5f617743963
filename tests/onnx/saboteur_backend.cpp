// Wraps the backend that `inner=` names, and plants one more bug in each of its ops. `does=` is
// miscompute, refuse or crash, and `when=` says for which results: tail, rank4 or one.
#include <dlfcn.h>
#include <opconform/backend.h>

#include <cstdlib>
#include <deque>
#include <string_view>

namespace {

struct Kernel {
  oc_kernel run;
  void* state;
};

/// The first output of the call in hand.
struct Result {
  unsigned char* bytes = nullptr;
  size_t element_size = 0;
  int32_t rank = 0;
  int64_t last_extent = 1;
  int64_t elements = 1;
};

const oc_setup* real_setup;
const oc_call* real_call;
std::string_view does;
std::string_view when;
std::deque<Kernel> kernels;
Result result;

void* note_output(const oc_call*, int32_t index, oc_dtype dtype, int32_t rank,
                  const int64_t* shape) {
  void* memory = real_call->output(real_call, index, dtype, rank, shape);
  if (index != 0 || memory == nullptr) return memory;
  result = {static_cast<unsigned char*>(memory), oc_describe_dtype(dtype).size, rank};
  for (int32_t axis = 0; axis < rank; ++axis) result.elements *= result.last_extent = shape[axis];
  return memory;
}

bool is_due() {
  if (result.bytes == nullptr || result.elements == 0) return false;
  if (when == "tail") return result.last_extent > 4 && result.last_extent % 4 == 3;
  if (when == "rank4") return result.rank == 4;
  return when == "one" && result.elements == 1;
}

oc_status run(const oc_call* call, void* state) {
  const Kernel& kernel = *static_cast<Kernel*>(state);
  oc_call watched = *(real_call = call);
  watched.output = note_output;
  result = {};
  const oc_status status = kernel.run(&watched, kernel.state);
  if (status != OC_OK || !is_due()) return status;
  if (does == "crash") std::abort();
  if (does == "refuse") return call->explain(call, OC_REFUSED, "this shape is not handled");
  // The low bit of the last element's top byte: in a float, a bit of the exponent.
  result.bytes[static_cast<size_t>(result.elements) * result.element_size - 1] ^= 1;
  return OC_OK;
}

void add_op(const oc_setup*, const char* op, uint64_t dtypes, uint32_t abilities, oc_kernel kernel,
            void* state) {
  real_setup->add_op(real_setup, op, dtypes, abilities, run, &kernels.emplace_back(kernel, state));
}

}  // namespace

oc_status opconform_backend(const oc_setup* setup) {
  const auto option = [&](const char* key) {
    const char* value = setup->option(setup, key);
    return value != nullptr ? value : "";
  };
  does = option("does");
  when = option("when");
  void* inner = dlopen(option("inner"), RTLD_NOW | RTLD_LOCAL);
  if (inner == nullptr) return setup->fail(setup, dlerror());
  oc_setup wrapped = *(real_setup = setup);
  wrapped.add_op = add_op;
  return reinterpret_cast<decltype(&opconform_backend)>(dlsym(inner, "opconform_backend"))(
      &wrapped);
}
