#include "backends/python/native/kernel_caller.hpp"

#include <algorithm>

namespace opconform::python {
namespace {

Object value_of(const oc_attribute& attribute) {
  const auto count = static_cast<size_t>(attribute.count);
  const auto real = [](double number) { return own(PyFloat_FromDouble(number)); };
  switch (attribute.kind) {
    case OC_INT:
      return own(PyLong_FromLongLong(attribute.ints[0]));
    case OC_FLOAT:
      return real(attribute.floats[0]);
    case OC_TEXT:
      return own(PyUnicode_FromString(attribute.text));
    case OC_INTS:
      return tuple_of(std::span(attribute.ints, count));
    case OC_FLOATS:
      return tuple_of(std::span(attribute.floats, count), real);
  }
  throw abi::Unsupported("an attribute is of a kind that the Python worker lacks");
}

void add_keywords(PyObject* keywords, const oc_attribute* const* list, int32_t count) {
  for (const oc_attribute* attribute : std::span(list, static_cast<size_t>(count))) {
    const Object name = own(PyUnicode_InternFromString(attribute->name));
    checked(PyDict_SetItem(keywords, name.get(), value_of(*attribute).get()));
  }
}

/// Takes the pending exception, with its traceback.
Object take_exception() {
  PyObject* type = nullptr;
  PyObject* value = nullptr;
  PyObject* traceback = nullptr;
  PyErr_Fetch(&type, &value, &traceback);
  PyErr_NormalizeException(&type, &value, &traceback);
  if (traceback != nullptr) PyException_SetTraceback(value, traceback);
  Py_XDECREF(type);
  Py_XDECREF(traceback);
  return Object(value);
}

}  // namespace

const oc_call& KernelCaller::current() const {
  if (call_ == nullptr) raise_error(PyExc_RuntimeError, "this works only while a kernel is called");
  return *call_;
}

Object KernelCaller::inputs() const {
  auto given = std::span(call_->inputs, static_cast<size_t>(call_->input_count));
  // So that a function need not have a parameter for an optional input that it never gets.
  while (!given.empty() && given.back() == nullptr) given = given.first(given.size() - 1);
  return tuple_of(given, [&](const oc_tensor* tensor) {
    if (tensor == nullptr) return share(Py_None);
    return arrays_.view(tensor->dtype, abi::shape(*tensor), abi::strides(*tensor), tensor->data);
  });
}

Object KernelCaller::keywords() const {
  Object keywords = own(PyDict_New());
  add_keywords(keywords.get(), call_->attributes, call_->attribute_count);
  add_keywords(keywords.get(), call_->variants, call_->variant_count);
  if (call_->in_place != 0) checked(PyDict_SetItemString(keywords.get(), "in_place", Py_True));
  return keywords;
}

Object KernelCaller::expected() const {
  const oc_call& call = current();
  return tuple_of(std::span(call.expected, static_cast<size_t>(call.expected_count)),
                  [&](const oc_tensor* tensor) {
                    return own(PyTuple_Pack(2, arrays_.numpy_dtype(tensor->dtype),
                                            tuple_of(abi::shape(*tensor)).get()));
                  });
}

Object KernelCaller::request_output(int32_t index, oc_dtype dtype, PyObject* shape) {
  extents_.clear();
  for (Py_ssize_t axis = 0, rank = checked(PyTuple_Size(shape)); axis < rank; ++axis) {
    extents_.push_back(checked(PyLong_AsLongLong(PyTuple_GetItem(shape, axis))));
  }
  return arrays_.view(dtype, extents_, {}, abi::Call(current()).output(dtype, extents_, index));
}

Object KernelCaller::lend_output(int32_t index, PyObject* dtype, PyObject* shape) {
  const oc_dtype ours = arrays_.our_dtype(arrays_.as_dtype(dtype).get());
  if (ours == OC_NO_DTYPE) raise_error(PyExc_ValueError, "no op has an output of this dtype");
  Object array = request_output(index, ours, shape);
  const auto place = static_cast<size_t>(index);
  if (lent_.size() <= place) lent_.resize(place + 1);
  lent_[place] = share(array.get());
  return array;
}

void KernelCaller::deliver(int32_t index, PyObject* value) {
  const auto place = static_cast<size_t>(index);
  PyObject* lent = place < lent_.size() ? lent_[place].get() : nullptr;
  if (value == Py_None || value == lent) return;
  Object array = arrays_.as_array(value);
  // It may be a view of the lent memory, which the next request for this output wipes.
  if (lent != nullptr) array = own(PyObject_CallMethod(array.get(), "copy", nullptr));
  const Object numpy_dtype = arrays_.dtype_of(array.get());
  const oc_dtype dtype = arrays_.our_dtype(numpy_dtype.get());
  if (dtype == OC_NO_DTYPE) {
    PyErr_Format(PyExc_TypeError, "output %d has dtype %S, which no op gives", index,
                 numpy_dtype.get());
    throw PythonError();
  }
  const Object output = request_output(index, dtype, arrays_.shape_of(array.get()).get());
  checked(PyObject_SetItem(output.get(), Py_Ellipsis, array.get()));
}

void KernelCaller::deliver_all(Object result) {
  if (!PyTuple_Check(result.get())) return deliver(0, result.get());
  // A plain function cannot know which optional outputs a case wants, so it may give them all.
  const Py_ssize_t wanted = std::max(call_->expected_count, 1);
  for (int32_t index = 0; index < std::min(wanted, PyTuple_Size(result.get())); ++index) {
    deliver(index, PyTuple_GetItem(result.get(), index));
  }
}

oc_status KernelCaller::report_exception() const {
  const Object verdict(
      PyObject_CallFunctionObjArgs(classify_.get(), take_exception().get(), nullptr));
  int status = OC_FAILED;
  const char* text = "the kernel raised an exception that cannot be put into words";
  if (!verdict || PyArg_ParseTuple(verdict.get(), "iy", &status, &text) == 0) PyErr_Clear();
  return call_->explain(call_, static_cast<oc_status>(status), text);
}

oc_status KernelCaller::run(const oc_call& call, PyObject* function) {
  call_ = &call;
  oc_status status = OC_OK;
  try {
    deliver_all(own(PyObject_Call(function, inputs().get(), keywords().get())));
  } catch (const PythonError&) {
    status = report_exception();
  } catch (const abi::Unsupported& error) {
    status = call.explain(&call, OC_UNSUPPORTED, error.what());
  } catch (const abi::Refused& error) {
    status = call.explain(&call, OC_REFUSED, error.what());
  }
  lent_.clear();
  call_ = nullptr;
  return status;
}

}  // namespace opconform::python
