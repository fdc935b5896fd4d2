/* The extension module glcnet._native: glcnet.h as Python functions, which _native.pyi lists. The
 * package has checked every shape and type by the time that it calls one. */
#ifndef GLC_PYTHON_NATIVE_H
#define GLC_PYTHON_NATIVE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>

#include "glcnet.h"

/* Runs a statement while other Python threads do. */
#define WITHOUT_GIL(statement)                       \
    do {                                             \
        PyThreadState *state_ = PyEval_SaveThread(); \
        statement;                                   \
        PyEval_RestoreThread(state_);                \
    } while (0)

/* Raises the exception for a code other than GLC_OK, and returns NULL. */
PyObject *raise_error(glc_code code, const glc_error *err);

/* Text from the library, which may quote bytes of a file that are not UTF-8. */
PyObject *text_of(const char *text);

/* A buffer over the library's memory, which keeps `owner` alive. None if `memory` is NULL. */
PyObject *span_of(PyObject *owner, const void *memory, int64_t count, size_t size);
extern PyTypeObject span_type;

/* Python's arrays, lent to the library until the loan ends. Starts as {0}. */
typedef struct loan {
    int count;
    Py_buffer view[12]; /* a matrix and a batch */
} loan;

bool borrow_matrix(loan *held, PyObject *given, glc_matrix *a);
bool borrow_batch(loan *held, PyObject *given, glc_batch *batch);
void end_loan(loan *held);

/* Python acts on Ctrl-C only between bytecodes. So from a hold that returns true until its release,
 * SIGINT sets `stop` instead. The release passes the signal on to Python. */
bool hold_interrupts(glc_stop *stop);
void release_interrupts(void);

extern PyMethodDef solver_functions[], file_functions[], layer_functions[], rounding_functions[];

#endif
