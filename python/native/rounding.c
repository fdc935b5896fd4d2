#include "native.h"

static PyObject *round_assignments(PyObject *Py_UNUSED(module), PyObject *args)
{
    int rule, rows, cols;
    long long count;
    Py_buffer x, row_of;
    if (!PyArg_ParseTuple(args, "iLiiy*w*", &rule, &count, &rows, &cols, &x, &row_of))
        return NULL;
    glc_error err;
    glc_code code;
    WITHOUT_GIL(code = glc_round_assignments((glc_rounding)rule, count, rows, cols, x.buf,
                                             row_of.buf, &err));
    PyBuffer_Release(&x);
    PyBuffer_Release(&row_of);
    return code == GLC_OK ? Py_NewRef(Py_None) : raise_error(code, &err);
}

PyMethodDef rounding_functions[] = {{"round_assignments", round_assignments, METH_VARARGS, NULL},
                                    {0}};
