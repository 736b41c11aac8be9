/* A program, or with PYTHON an extension module, that cannot load without cudnn64_9.dll. */
#include <stdio.h>

__declspec(dllimport) size_t cudnnGetVersion(void);

#ifdef PYTHON
#include <Python.h>

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_kernels"};

PyMODINIT_FUNC PyInit__kernels(void) {
  PyObject* module = PyModule_Create(&definition);
  PyModule_AddIntConstant(module, "cudnn", (long)cudnnGetVersion());
  return module;
}
#else
int main(void) { return !printf("%d\n", (int)cudnnGetVersion()); }
#endif
