#include "backends/python/native/arrays.hpp"

#include <string>

namespace opconform::python {
namespace {

/// PyBUF_WRITE, which the limited API names only from Python 3.11.
constexpr int writable = 0x200;

int64_t elements_spanned(abi::Extents shape, abi::Extents strides) {
  int64_t elements = 1;
  for (const int64_t extent : shape) elements *= extent;
  if (elements == 0 || strides.empty()) return elements;
  int64_t last = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) last += (shape[axis] - 1) * strides[axis];
  return last + 1;
}

}  // namespace

Arrays::Arrays(PyObject* dtypes) {
  const Object numpy = own(PyImport_ImportModule("numpy"));
  ndarray_ = own(PyObject_GetAttrString(numpy.get(), "ndarray"));
  asarray_ = own(PyObject_GetAttrString(numpy.get(), "asarray"));
  dtype_class_ = own(PyObject_GetAttrString(numpy.get(), "dtype"));
  for (int number = 0; number < OC_DTYPE_LIMIT; ++number) {
    PyObject* dtype = PyDict_GetItemString(dtypes, oc_describe_dtype(number).name);
    if (dtype == nullptr) continue;
    dtypes_[number] = share(dtype);
    checked(PyDict_SetItem(numbers_.get(), dtype, own(PyLong_FromLong(number)).get()));
  }
}

PyObject* Arrays::numpy_dtype(oc_dtype dtype) const {
  if (!dtypes_[dtype]) {
    throw abi::Unsupported(std::string(oc_describe_dtype(dtype).name) +
                           " needs ml_dtypes in this Python: pip install -U ml_dtypes");
  }
  return dtypes_[dtype].get();
}

oc_dtype Arrays::our_dtype(PyObject* numpy_dtype) const {
  PyObject* number = PyDict_GetItem(numbers_.get(), numpy_dtype);
  return number == nullptr ? OC_NO_DTYPE : static_cast<oc_dtype>(PyLong_AsLong(number));
}

Object Arrays::view(oc_dtype dtype, abi::Extents shape, abi::Extents strides,
                    const void* memory) const {
  PyObject* type = numpy_dtype(dtype);
  const auto width = static_cast<int64_t>(oc_describe_dtype(dtype).size);
  const int64_t size = elements_spanned(shape, strides) * width;
  const Object buffer =
      own(PyMemoryView_FromMemory(static_cast<char*>(const_cast<void*>(memory)), size, writable));
  const Object extents = tuple_of(shape);
  if (strides.empty() || size == 0)
    return invoke(ndarray_.get(), extents.get(), type, buffer.get());
  const Object steps =
      tuple_of(strides, [&](int64_t stride) { return own(PyLong_FromLongLong(stride * width)); });
  return invoke(ndarray_.get(), extents.get(), type, buffer.get(), no_offset_.get(), steps.get());
}

Object Arrays::as_array(PyObject* value) const {
  const bool is_array = reinterpret_cast<PyObject*>(Py_TYPE(value)) == ndarray_.get();
  return is_array ? share(value) : invoke(asarray_.get(), value);
}

}  // namespace opconform::python
