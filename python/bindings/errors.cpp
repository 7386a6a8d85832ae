#include "robsid/errors.hpp"

#include <system_error>

#include "bindings.hpp"
#include "robsid/constraints.hpp"
#include "robsid/files.hpp"

namespace robsid::python {
namespace {

thread_local const Progress* interrupter = nullptr;

/// Sets the exception of robsid._errors that is called `name`.
template <class... Details>
void set_python_error(const char* name, const std::exception& error, const Details&... details) {
  const nb::object type = nb::module_::import_("robsid._errors").attr(name);
  // A message may quote bytes of a damaged file.
  const nb::object message = nb::bytes(error.what()).attr("decode")("utf-8", "replace");
  PyErr_SetObject(type.ptr(), type(message, nb::cast(details, nb::rv_policy::copy)...).ptr());
}

void translate_exception(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Cancelled&) {
    if (PyErr_Occurred() == nullptr) PyErr_SetNone(PyExc_KeyboardInterrupt);
  } catch (const FileError& error) {
    errno = error.code().value();
    PyErr_SetFromErrnoWithFilename(PyExc_OSError, error.path().c_str());
  } catch (const std::system_error& error) {
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.code().value(), error.what()).ptr());
  } catch (const InfeasibleError& error) {
    const Infeasibility& proof = error.proof();
    set_python_error("InfeasibleError", error, proof.rows, proof.certificate, proof.margin);
  } catch (const InputError& error) {
    set_python_error("InputError", error);
  }
}

}  // namespace

Progress interruptible() {
  return [](std::string_view stage, double done) {
    if (interrupter != nullptr) return (*interrupter)(stage, done);
    const GilHeld gil;
    return !gil || (PyErr_Occurred() == nullptr && PyErr_CheckSignals() == 0);
  };
}

InterruptedBy::InterruptedBy(const Progress& progress) { interrupter = &progress; }
InterruptedBy::~InterruptedBy() { interrupter = nullptr; }

void bind_errors() { nb::register_exception_translator(translate_exception); }

}  // namespace robsid::python
