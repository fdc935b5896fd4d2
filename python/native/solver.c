#include "native.h"

typedef struct handle {
    glc_solver *solver;
    glc_stop stop;
} handle;

static void destroy_handle(handle *h)
{
    glc_solver_destroy(h->solver);
    PyMem_Free(h);
}

static void destroy_solver(PyObject *capsule)
{
    destroy_handle(PyCapsule_GetPointer(capsule, "glc_solver"));
}

static void destroy_results(PyObject *capsule)
{
    glc_results_destroy(PyCapsule_GetPointer(capsule, "glc_results"));
}

/* From a list of names and values. Destroy the options even if this fails. */
static bool make_options(PyObject *list, glc_options **options)
{
    glc_error err;
    glc_code st = glc_options_create(options, &err);
    for (Py_ssize_t k = 0; st == GLC_OK && k < PyList_Size(list); k++) {
        const char *name, *value;
        if (!PyArg_ParseTuple(PyList_GetItem(list, k), "ss", &name, &value))
            return false;
        st = glc_options_set(*options, name, value, &err);
    }
    return st == GLC_OK || raise_error(st, &err);
}

static PyObject *wrap_new_solver(const glc_matrix *a, glc_options *options)
{
    handle *h = PyMem_Calloc(1, sizeof *h);
    glc_error err;
    glc_code st;
    if (!h)
        return PyErr_NoMemory();
    glc_options_watch(options, &h->stop);
    WITHOUT_GIL(st = glc_solver_create(a, options, &h->solver, &err));
    PyObject *capsule =
        st == GLC_OK ? PyCapsule_New(h, "glc_solver", destroy_solver) : raise_error(st, &err);
    if (!capsule)
        destroy_handle(h);
    return capsule;
}

static PyObject *create_solver(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *matrix, *list, *capsule = NULL;
    loan held = {0};
    glc_matrix a;
    glc_options *options = NULL;
    if (PyArg_ParseTuple(arguments, "OO!", &matrix, &PyList_Type, &list) &&
        borrow_matrix(&held, matrix, &a) && make_options(list, &options))
        capsule = wrap_new_solver(&a, options);
    glc_options_destroy(options);
    end_loan(&held);
    return capsule;
}

static PyObject *rays_by_instance(PyObject *owner, const glc_results *results)
{
    PyObject *rays = PyDict_New();
    for (int64_t i = 0; rays && i < results->count; i++) {
        if (!results->ray[i])
            continue;
        PyObject *instance = PyLong_FromLongLong(i);
        PyObject *ray = span_of(owner, results->ray[i], results->cols, sizeof(double));
        if (!instance || !ray || PyDict_SetItem(rays, instance, ray) < 0)
            Py_CLEAR(rays);
        Py_XDECREF(instance);
        Py_XDECREF(ray);
    }
    return rays;
}

/* The results live as long as any of their arrays does. */
static PyObject *wrap_results(glc_results *r)
{
    _Static_assert(sizeof *r->status == sizeof(int32_t), "the package reads statuses as int32");
    PyObject *owner = PyCapsule_New(r, "glc_results", destroy_results);
    if (!owner) {
        glc_results_destroy(r);
        return NULL;
    }
#define FIELD(name, length) span_of(owner, r->name, (length)*r->count, sizeof *r->name)
    PyObject *fields = Py_BuildValue(
        "NNNNNNNNNN", FIELD(status, 1), FIELD(x, r->cols), FIELD(y, r->rows), FIELD(objective, 1),
        FIELD(dual_objective, 1), FIELD(error, 1), FIELD(iterations, 1), FIELD(newton_steps, 1),
        FIELD(pivots, 1), rays_by_instance(owner, r));
    Py_DECREF(owner);
    return fields;
}

static int to_handle(PyObject *capsule, void *h)
{
    *(handle **)h = PyCapsule_GetPointer(capsule, "glc_solver");
    return *(handle **)h != NULL;
}

typedef enum action { SOLVE, PREDICT, TRAIN } action;

static glc_code act(action what, glc_solver *solver, const glc_batch *batch,
                    const char *const *settings, glc_results **results, glc_error *err)
{
    if (what == TRAIN)
        return glc_train(solver, batch, settings, err);
    return what == PREDICT ? glc_predict(solver, batch, settings, results, err)
                           : glc_solve(solver, batch, results, err);
}

/* Like Python's own system calls, it starts again after a signal whose handler does not raise. */
static PyObject *run(action what, handle *h, const glc_batch *batch, const char *const *settings)
{
    glc_results *results = NULL;
    glc_error err;
    glc_code st;
    do {
        if (PyErr_CheckSignals() < 0)
            return NULL;
        const bool is_held = hold_interrupts(&h->stop);
        WITHOUT_GIL(st = act(what, h->solver, batch, settings, &results, &err));
        if (is_held)
            release_interrupts();
    } while (st == GLC_STOPPED);
    if (st != GLC_OK)
        return raise_error(st, &err);
    return results ? wrap_results(results) : Py_NewRef(Py_None);
}

/* From a list of names and values, whose texts it borrows. Free them even if this fails. */
static bool list_settings(PyObject *list, const char ***settings)
{
    const Py_ssize_t count = PyList_Size(list);
    const char **next = *settings =
        (const char **)PyMem_Calloc(2 * (size_t)count + 1, sizeof *next);
    if (!next)
        return PyErr_NoMemory();
    for (Py_ssize_t k = 0; k < count; k++, next += 2)
        if (!PyArg_ParseTuple(PyList_GetItem(list, k), "ss", next, next + 1))
            return false;
    return true;
}

static PyObject *use_batch(PyObject *arguments, action what)
{
    handle *h;
    PyObject *given, *list = NULL, *outcome = NULL;
    const char **settings = NULL;
    loan held = {0};
    glc_batch batch;
    if (PyArg_ParseTuple(arguments, "O&O|O!", to_handle, &h, &given, &PyList_Type, &list) &&
        (!list || list_settings(list, &settings)) && borrow_batch(&held, given, &batch))
        outcome = run(what, h, &batch, settings);
    PyMem_Free((void *)settings);
    end_loan(&held);
    return outcome;
}

static PyObject *solve(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    return use_batch(arguments, SOLVE);
}

static PyObject *predict(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    return use_batch(arguments, PREDICT);
}

static PyObject *train(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    return use_batch(arguments, TRAIN);
}

static PyObject *use_model_file(PyObject *arguments, bool saves)
{
    handle *h;
    const char *path;
    glc_error err;
    glc_code st;
    if (!PyArg_ParseTuple(arguments, "O&y", to_handle, &h, &path))
        return NULL;
    WITHOUT_GIL(st = saves ? glc_solver_save(h->solver, path, &err)
                           : glc_solver_load(h->solver, path, &err));
    return st == GLC_OK ? Py_NewRef(Py_None) : raise_error(st, &err);
}

static PyObject *save(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    return use_model_file(arguments, true);
}

static PyObject *load(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    return use_model_file(arguments, false);
}

PyMethodDef solver_functions[] = {{"create_solver", create_solver, METH_VARARGS, NULL},
                                  {"solve", solve, METH_VARARGS, NULL},
                                  {"predict", predict, METH_VARARGS, NULL},
                                  {"train", train, METH_VARARGS, NULL},
                                  {"save", save, METH_VARARGS, NULL},
                                  {"load", load, METH_VARARGS, NULL},
                                  {0}};
