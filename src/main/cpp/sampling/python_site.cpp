// These functions are the same in every CPython from 3.9 on, so no header is needed.
#include "sampling/python_site.h"

#include <dlfcn.h>

#include "base/text.h"

namespace rankgauge {
namespace {

struct Python {
  template <class Function>
  Function* find(const char* name) {
    void* function = dlsym(RTLD_DEFAULT, name);
    isComplete = isComplete && function != nullptr;
    return reinterpret_cast<Function*>(function);
  }

  bool isComplete = true;
  int (*isInitialized)() = find<int()>("Py_IsInitialized");
  int (*lock)() = find<int()>("PyGILState_Ensure");
  void (*unlock)(int) = find<void(int)>("PyGILState_Release");
  void* (*pendingError)() = find<void*()>("PyErr_Occurred");
  void (*clearError)() = find<void()>("PyErr_Clear");
  void* (*currentFrame)() = find<void*()>("PyEval_GetFrame");
  int (*lineOf)(void*) = find<int(void*)>("PyFrame_GetLineNumber");
  void* (*codeOf)(void*) = find<void*(void*)>("PyFrame_GetCode");
  void* (*callerOf)(void*) = find<void*(void*)>("PyFrame_GetBack");
  void* (*member)(void*, const char*) = find<void*(void*, const char*)>("PyObject_GetAttrString");
  const char* (*utf8)(void*, void*) = find<const char*(void*, void*)>("PyUnicode_AsUTF8AndSize");
  void (*release)(void*) = find<void(void*)>("Py_DecRef");
};

}  // namespace

std::string pythonSite() {
  static const Python python;
  if (!python.isComplete || python.isInitialized() == 0) return "";
  char site[256] = {};
  const int before = python.lock();
  // An error of the program's own must stay as it is.
  void* frame = python.pendingError() == nullptr ? python.currentFrame() : nullptr;
  while (frame != nullptr) {
    void* code = python.codeOf(frame);
    void* file = python.member(code, "co_filename");
    const char* path = file == nullptr ? nullptr : python.utf8(file, nullptr);
    if (path != nullptr)
      snprintf(site, sizeof site, "%s:%d", fileNameOf(path).data(), python.lineOf(frame));
    frame = path != nullptr && contains(path, "/mpi4py/") ? python.callerOf(frame) : nullptr;
    // A running frame is kept alive by the interpreter.
    python.release(frame);
    python.clearError();
    python.release(file);
    python.release(code);
  }
  python.unlock(before);
  return site;
}

}  // namespace rankgauge
