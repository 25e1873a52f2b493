#include "python/native/framework.h"

/* Looked up once, since a small call has only a microsecond or two. */
static struct {
    PyObject *framework_for, *split_ldl, *in_batch_order, *raise_failures;
} functions;
static struct {
    PyObject *take, *convert, *empty, *stream, *overwrite;
} methods;

static bool import(PyObject **function, const char *module_name, const char *name)
{
    PyObject *module = PyImport_ImportModule(module_name);
    *function = module ? PyObject_GetAttrString(module, name) : NULL;
    Py_XDECREF(module);
    return *function != NULL;
}

static bool intern(PyObject **method, const char *name)
{
    *method = PyUnicode_InternFromString(name);
    return *method != NULL;
}

bool import_frameworks(void)
{
    return import(&functions.framework_for, "shoal._frameworks", "framework_for") &&
           import(&functions.split_ldl, "shoal._ldl_parts", "split_ldl") &&
           import(&functions.in_batch_order, "shoal._failures", "in_batch_order") &&
           import(&functions.raise_failures, "shoal._failures", "raise_failures") &&
           intern(&methods.take, "take") && intern(&methods.convert, "convert") &&
           intern(&methods.empty, "empty") && intern(&methods.stream, "stream") &&
           intern(&methods.overwrite, "overwrite");
}

PyObject *framework_of(PyObject *array)
{
    return PyObject_CallFunctionObjArgs(functions.framework_for, Py_TYPE(array), NULL);
}

PyObject *framework_take(PyObject *framework, PyObject *array)
{
    return PyObject_CallMethodObjArgs(framework, methods.take, array, NULL);
}

/* `shape` may be NULL, and then ends the arguments. */
static PyObject *call_with_type(PyObject *framework, PyObject *method, const operand *x,
                                shoal_type type, PyObject *shape)
{
    PyObject *code = PyLong_FromLong(type);
    PyObject *handle =
        code ? PyObject_CallMethodObjArgs(framework, method, array_of(x), code, shape, NULL) : NULL;
    Py_XDECREF(code);
    return handle;
}

PyObject *framework_convert(PyObject *framework, const operand *x, shoal_type type)
{
    return call_with_type(framework, methods.convert, x, type, NULL);
}

PyObject *framework_empty(PyObject *framework, const operand *like, const int64_t *shape, int rank,
                          shoal_type type)
{
    PyObject *sizes = shape_tuple(shape, rank);
    PyObject *handle = sizes ? call_with_type(framework, methods.empty, like, type, sizes) : NULL;
    Py_XDECREF(sizes);
    return handle;
}

PyObject *framework_stream(PyObject *framework, const operand *like)
{
    return PyObject_CallMethodObjArgs(framework, methods.stream, array_of(like), NULL);
}

PyObject *framework_overwrite(PyObject *framework, const operand *x)
{
    return PyObject_CallMethodObjArgs(framework, methods.overwrite, array_of(x), NULL);
}

PyObject *framework_add(PyObject *framework, const operand *x, int term)
{
    PyObject *sum = PyObject_CallMethod(array_of(x), "__add__", "i", term);
    PyObject *handle = sum ? framework_take(framework, sum) : NULL;
    Py_XDECREF(sum);
    return handle;
}

bool framework_add_in_place(const operand *x, int term)
{
    PyObject *same = PyObject_CallMethod(array_of(x), "__iadd__", "i", term);
    Py_XDECREF(same);
    return same != NULL;
}

PyObject *framework_split_ldl(PyObject *framework, const operand *factors, const operand *ipiv,
                              bool lower, bool hermitian)
{
    return PyObject_CallFunction(functions.split_ldl, "OOOii", framework, array_of(factors),
                                 array_of(ipiv), lower, hermitian);
}

PyObject *in_batch_order(const operand *info, const int64_t *shape, int rank)
{
    return PyObject_CallFunction(functions.in_batch_order, "ON", array_of(info),
                                 shape_tuple(shape, rank));
}

PyObject *raise_failures(const char *routine, PyObject *info)
{
    return PyObject_CallFunction(functions.raise_failures, "sO", routine, info);
}
