// opconform._native: the C ABI as Python functions, and the worker's loop. _native.pyi lists them.
#include "backends/python/native/kernel_caller.hpp"

#include "framework/worker/forking.hpp"
#include "framework/worker/serve.hpp"

namespace opconform::python {
namespace {

const oc_setup* open_setup = nullptr;
/// Never destroyed: a kernel may end the process after the interpreter has gone.
KernelCaller* caller = nullptr;

const oc_setup* setup() {
  if (open_setup == nullptr) {
    raise_error(PyExc_RuntimeError, "this works only while opconform loads the backend's file");
  }
  return open_setup;
}

KernelCaller& kernel_caller() {
  if (caller == nullptr) raise_error(PyExc_RuntimeError, "this works only in opconform's worker");
  return *caller;
}

template <class... Targets>
void parse(PyObject* arguments, const char* format, Targets&... targets) {
  if (PyArg_ParseTuple(arguments, format, &targets...) == 0) throw PythonError();
}

Object none() { return share(Py_None); }

/// `load` takes the backend's path, and returns None or the reason why it cannot start.
oc_status start(PyObject* load, const std::string& path, const oc_setup& given) {
  open_setup = &given;
  const Object reason(PyObject_CallFunction(load, "y", path.c_str()));
  open_setup = nullptr;
  if (!reason) {
    PyErr_Print();
    return given.fail(&given, "the Python worker broke down");
  }
  return reason.get() == Py_None ? OC_OK : given.fail(&given, PyBytes_AsString(reason.get()));
}

Object serve(PyObject* arguments) {
  using enum worker::Transport;
  PyObject* load = nullptr;
  int launched = 0;
  parse(arguments, "Op", load, launched);
  worker::serve(
      [load](const std::string& path, const oc_setup& given) { return start(load, path, given); },
      launched != 0 ? standard_streams : shared_memory);
}

Object dtype_numbers(PyObject* /*nothing*/) {
  Object numbers = own(PyDict_New());
  for (int dtype = 0; dtype < OC_DTYPE_LIMIT; ++dtype) {
    const oc_dtype_info info = oc_describe_dtype(dtype);
    if (info.size == 0) continue;
    checked(PyDict_SetItemString(numbers.get(), info.name, own(PyLong_FromLong(dtype)).get()));
  }
  return numbers;
}

Object prepare_calls(PyObject* arguments) {
  PyObject* dtypes = nullptr;
  PyObject* classify = nullptr;
  parse(arguments, "OO", dtypes, classify);
  caller = new KernelCaller(dtypes, classify);
  return none();
}

Object option(PyObject* arguments) {
  const char* key = nullptr;
  parse(arguments, "s", key);
  const char* value = setup()->option(setup(), key);
  return value == nullptr ? none() : own(PyUnicode_DecodeFSDefault(value));
}

Object identify(PyObject* arguments) {
  const char* name = nullptr;
  const char* version = nullptr;
  const char* device = nullptr;
  parse(arguments, "sss", name, version, device);
  setup()->identify(setup(), name, version, device);
  return none();
}

Object add_op(PyObject* arguments) {
  const char* op = nullptr;
  unsigned long long dtypes = 0;
  unsigned abilities = 0;
  PyObject* function = nullptr;
  parse(arguments, "sKIO", op, dtypes, abilities, function);
  const oc_kernel run = [](const oc_call* call, void* state) {
    return caller->run(*call, static_cast<PyObject*>(state));
  };
  setup()->add_op(setup(), op, dtypes, abilities, run, share(function).release());
  return none();
}

Object add_variant(PyObject* arguments) {
  const char* op = nullptr;
  const char* name = nullptr;
  const char* values = nullptr;
  parse(arguments, "sss", op, name, values);
  setup()->add_variant(setup(), op, name, values);
  return none();
}

Object allow(PyObject* arguments) {
  const char* allowance = nullptr;
  parse(arguments, "s", allowance);
  setup()->allow(setup(), allowance);
  return none();
}

Object set_memory(PyObject* arguments) {
  Py_ssize_t alignment = 0;
  Py_ssize_t readable_past_end = 0;
  parse(arguments, "nn", alignment, readable_past_end);
  setup()->set_memory(setup(), static_cast<size_t>(alignment),
                      static_cast<size_t>(readable_past_end));
  return none();
}

Object cannot_check(PyObject* arguments) {
  const char* kind = nullptr;
  const char* reason = nullptr;
  parse(arguments, "ss", kind, reason);
  setup()->cannot_check(setup(), kind, reason);
  return none();
}

Object fork_workers(PyObject* /*nothing*/) {
  setup();
  worker::allow_forking([] {
    PyOS_BeforeFork();
    const pid_t child = fork();
    child == 0 ? PyOS_AfterFork_Child() : PyOS_AfterFork_Parent();
    return child;
  });
  return none();
}

Object expected(PyObject* /*nothing*/) { return kernel_caller().expected(); }

Object numpy_dtype(PyObject* arguments) {
  const char* name = nullptr;
  parse(arguments, "s", name);
  const oc_dtype dtype = oc_dtype_named(name);
  if (dtype == OC_NO_DTYPE) raise_error(PyExc_ValueError, "that is not the name of a dtype");
  return share(kernel_caller().arrays().numpy_dtype(dtype));
}

Object output(PyObject* arguments) {
  int index = 0;
  PyObject* dtype = nullptr;
  PyObject* shape = nullptr;
  parse(arguments, "iOO", index, dtype, shape);
  return kernel_caller().lend_output(index, dtype, shape);
}

Object note(PyObject* arguments) {
  const char* text = nullptr;
  parse(arguments, "s", text);
  const oc_call& call = kernel_caller().current();
  call.explain(&call, OC_OK, text);
  return none();
}

/// No C++ exception may pass through the interpreter's frames.
template <Object (*function)(PyObject*)>
PyObject* for_python(PyObject* /*module*/, PyObject* arguments) noexcept {
  try {
    return function(arguments).release();
  } catch (const PythonError&) {
    return nullptr;
  } catch (const abi::Unsupported& error) {
    PyErr_SetString(PyExc_NotImplementedError, error.what());
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
  return nullptr;
}

PyMethodDef functions[] = {{"serve", for_python<serve>, METH_VARARGS},
                           {"dtype_numbers", for_python<dtype_numbers>, METH_NOARGS},
                           {"prepare_calls", for_python<prepare_calls>, METH_VARARGS},
                           {"option", for_python<option>, METH_VARARGS},
                           {"identify", for_python<identify>, METH_VARARGS},
                           {"add_op", for_python<add_op>, METH_VARARGS},
                           {"add_variant", for_python<add_variant>, METH_VARARGS},
                           {"allow", for_python<allow>, METH_VARARGS},
                           {"set_memory", for_python<set_memory>, METH_VARARGS},
                           {"cannot_check", for_python<cannot_check>, METH_VARARGS},
                           {"fork_workers", for_python<fork_workers>, METH_NOARGS},
                           {"expected", for_python<expected>, METH_NOARGS},
                           {"numpy_dtype", for_python<numpy_dtype>, METH_VARARGS},
                           {"output", for_python<output>, METH_VARARGS},
                           {"note", for_python<note>, METH_VARARGS},
                           {}};

PyModuleDef definition{PyModuleDef_HEAD_INIT, "opconform._native", nullptr, -1, functions};

}  // namespace
}  // namespace opconform::python

// NOLINTNEXTLINE(bugprone-reserved-identifier): Python derives this name from the module's.
PyMODINIT_FUNC PyInit__native() { return PyModule_Create(&opconform::python::definition); }
