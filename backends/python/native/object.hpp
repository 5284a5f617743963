// Owned references to Python objects, with Python's errors as C++ exceptions.
#pragma once

#include <Python.h>

#include <memory>
#include <span>

namespace opconform::python {

/// Thrown while Python's error indicator is set, and leaves it set.
struct PythonError {};

struct Release {
  void operator()(PyObject* object) const { Py_DECREF(object); }
};

using Object = std::unique_ptr<PyObject, Release>;

/// Takes the new reference that a call into Python returned.
inline Object own(PyObject* object) {
  if (object == nullptr) throw PythonError();
  return Object(object);
}

inline Object share(PyObject* object) {
  Py_IncRef(object);
  return own(object);
}

/// For the calls into Python that return a negative number on failure.
template <class Number>
Number checked(Number result) {
  if (result < 0 && PyErr_Occurred() != nullptr) throw PythonError();
  return result;
}

[[noreturn]] inline void raise_error(PyObject* type, const char* message) {
  PyErr_SetString(type, message);
  throw PythonError();
}

template <class... Arguments>
Object invoke(PyObject* callable, Arguments*... arguments) {
  return own(PyObject_CallFunctionObjArgs(callable, arguments..., nullptr));
}

/// `convert` turns an item into an Object.
template <class Item>
Object tuple_of(std::span<Item> items, auto convert) {
  Object tuple = own(PyTuple_New(std::ssize(items)));
  Py_ssize_t place = 0;
  for (const Item& item : items) PyTuple_SetItem(tuple.get(), place++, convert(item).release());
  return tuple;
}

inline Object tuple_of(std::span<const int64_t> numbers) {
  return tuple_of(numbers, [](int64_t number) { return own(PyLong_FromLongLong(number)); });
}

}  // namespace opconform::python
