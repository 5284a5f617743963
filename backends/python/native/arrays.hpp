#pragma once

#include <opconform/backend.hpp>

#include <array>

#include "backends/python/native/object.hpp"

namespace opconform::python {

/// NumPy, reached through its Python interface alone, so that any version of it serves.
class Arrays {
 public:
  /// `dtypes` maps our name for each dtype that this interpreter has to NumPy's dtype.
  explicit Arrays(PyObject* dtypes);

  /// Throws abi::Unsupported if it needs a package that is not installed.
  PyObject* numpy_dtype(oc_dtype dtype) const;
  /// OC_NO_DTYPE if it is none of ours.
  oc_dtype our_dtype(PyObject* numpy_dtype) const;

  /// A writable array on `memory`, which it does not keep alive. No strides means row-major.
  Object view(oc_dtype dtype, abi::Extents shape, abi::Extents strides, const void* memory) const;
  /// Anything that numpy.asarray() takes.
  Object as_array(PyObject* value) const;
  /// Anything that numpy.dtype() takes.
  Object as_dtype(PyObject* value) const { return invoke(dtype_class_.get(), value); }

  Object dtype_of(PyObject* array) const { return own(PyObject_GetAttr(array, dtype_name_.get())); }
  Object shape_of(PyObject* array) const { return own(PyObject_GetAttr(array, shape_name_.get())); }

 private:
  Object ndarray_;
  Object asarray_;
  Object dtype_class_;
  Object dtype_name_ = own(PyUnicode_InternFromString("dtype"));
  Object shape_name_ = own(PyUnicode_InternFromString("shape"));
  Object no_offset_ = own(PyLong_FromLong(0));
  Object numbers_ = own(PyDict_New());
  std::array<Object, OC_DTYPE_LIMIT> dtypes_;
};

}  // namespace opconform::python
