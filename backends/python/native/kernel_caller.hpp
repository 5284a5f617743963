#pragma once

#include <vector>

#include "backends/python/native/arrays.hpp"

namespace opconform::python {

/// Turns a call into the arguments of a Python function, and what that returns into outputs.
class KernelCaller {
 public:
  /// `classify` takes an exception and returns its oc_status and its text in UTF-8.
  KernelCaller(PyObject* dtypes, PyObject* classify)
      : arrays_(dtypes), classify_(share(classify)) {}

  oc_status run(const oc_call& call, PyObject* function);

  const Arrays& arrays() const { return arrays_; }
  /// Raises RuntimeError unless a kernel is running.
  const oc_call& current() const;
  /// The (dtype, shape) of each right output.
  Object expected() const;
  /// Guarded memory for an output. A kernel that returns this very array is spared a copy.
  Object lend_output(int32_t index, PyObject* dtype, PyObject* shape);

 private:
  Object inputs() const;
  Object keywords() const;
  Object request_output(int32_t index, oc_dtype dtype, PyObject* shape);
  void deliver(int32_t index, PyObject* value);
  void deliver_all(Object result);
  oc_status report_exception() const;

  Arrays arrays_;
  Object classify_;
  const oc_call* call_ = nullptr;
  std::vector<Object> lent_;
  std::vector<int64_t> extents_;
};

}  // namespace opconform::python
