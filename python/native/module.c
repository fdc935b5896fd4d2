#include "native.h"

PyObject *text_of(const char *text)
{
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "backslashreplace");
}

PyObject *raise_error(glc_code code, const glc_error *err)
{
    PyObject *kind = code == GLC_BAD_INPUT   ? PyExc_ValueError
                     : code == GLC_NO_MEMORY ? PyExc_MemoryError
                     : code == GLC_IO_FAILED ? PyExc_OSError
                                             : PyExc_RuntimeError;
    PyObject *message = text_of(err->message);
    if (message)
        PyErr_SetObject(kind, message);
    Py_XDECREF(message);
    return NULL;
}

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "glcnet._native", .m_size = -1};

PyMODINIT_FUNC PyInit__native(void); /* NOLINT(bugprone-reserved-identifier) */
PyMODINIT_FUNC PyInit__native(void)
{
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyType_Ready(&span_type) < 0 ||
                   PyModule_AddStringConstant(module, "version", glc_version()) < 0 ||
                   PyModule_AddFunctions(module, solver_functions) < 0 ||
                   PyModule_AddFunctions(module, rounding_functions) < 0 ||
                   PyModule_AddFunctions(module, file_functions) < 0 ||
                   PyModule_AddFunctions(module, layer_functions) < 0))
        Py_CLEAR(module);
    return module;
}
