/* The calls back into the package's _frameworks.py, _ldl_parts.py and _failures.py, which describe
 * them. Each returns a new reference, or NULL with an exception set. */
#ifndef PYTHON_NATIVE_FRAMEWORK_H
#define PYTHON_NATIVE_FRAMEWORK_H

#include "python/native/operand.h"

bool import_frameworks(void);

PyObject *framework_of(PyObject *array);
PyObject *framework_take(PyObject *framework, PyObject *array);
PyObject *framework_convert(PyObject *framework, const operand *x, shoal_type type);
PyObject *framework_empty(PyObject *framework, const operand *like, const int64_t *shape, int rank,
                          shoal_type type);
PyObject *framework_stream(PyObject *framework, const operand *like);
PyObject *framework_overwrite(PyObject *framework, const operand *x);

/* Takes the array x + term. */
PyObject *framework_add(PyObject *framework, const operand *x, int term);
bool framework_add_in_place(const operand *x, int term);

PyObject *framework_split_ldl(PyObject *framework, const operand *factors, const operand *ipiv,
                              bool lower, bool hermitian);

PyObject *in_batch_order(const operand *info, const int64_t *shape, int rank);
PyObject *raise_failures(const char *routine, PyObject *info);

#endif
