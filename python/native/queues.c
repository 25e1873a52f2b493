#include "python/native/queues.h"

#include <omp.h>
#include <pthread.h>
#ifdef SHOAL_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

static PyObject *key; /* of a thread's queues, in the dictionary that Python keeps for it */
static thread_local bool forked;
static thread_local int team_size;

static void note_fork(void)
{
    forked = true;
}

bool prepare_queues(void)
{
    key = PyUnicode_InternFromString("shoal.queues");
    if (key && pthread_atfork(NULL, NULL, note_fork) != 0)
        PyErr_NoMemory();
    return !PyErr_Occurred();
}

void avoid_lost_team(void)
{
    if (forked) {
        team_size = omp_get_max_threads();
        omp_set_num_threads(1);
    }
}

void restore_team(void)
{
    if (forked)
        omp_set_num_threads(team_size);
}

/* A CUDA queue stays on the device that is current when it is made. */
static shoal_status create(shoal_queue **queue, int device)
{
#ifdef SHOAL_WITH_CUDA
    int previous = device;
    if (device != HOST && cudaGetDevice(&previous) == cudaSuccess && previous != device) {
        if (cudaSetDevice(device) != cudaSuccess)
            return SHOAL_NO_DEVICE;
        const shoal_status status = shoal_queue_create(queue, SHOAL_CUDA);
        (void)cudaSetDevice(previous);
        return status;
    }
#endif
    return shoal_queue_create(queue, device == HOST ? SHOAL_CPU : SHOAL_CUDA);
}

static void destroy(PyObject *capsule)
{
    shoal_queue_destroy(PyCapsule_GetPointer(capsule, NULL));
}

static PyObject *new_queue(int device)
{
    shoal_queue *queue = NULL;
    const shoal_status status = create(&queue, device);
    PyObject *capsule = NULL;
    if (status == SHOAL_OK)
        capsule = PyCapsule_New(queue, NULL, destroy);
    else /* a bad tuning file leaves a queue, which holds the message */
        PyErr_Format(PyExc_RuntimeError, "shoal: %s",
                     queue ? shoal_queue_error(queue) : shoal_status_string(status));
    if (!capsule)
        shoal_queue_destroy(queue);
    return capsule;
}

/* Hands `value`, which may be NULL, over to the dictionary, and returns it borrowed. */
static PyObject *store(PyObject *dictionary, PyObject *name, PyObject *value)
{
    const bool stored = value && PyDict_SetItem(dictionary, name, value) == 0;
    Py_XDECREF(value);
    return stored ? value : NULL;
}

shoal_queue *queue_for(int device)
{
    PyObject *thread = PyThreadState_GetDict();
    PyObject *queues = thread ? PyDict_GetItem(thread, key) : PyErr_NoMemory();
    if (thread && !queues)
        queues = store(thread, key, PyDict_New());
    PyObject *number = queues ? PyLong_FromLong(device) : NULL;
    if (!number)
        return NULL;
    PyObject *capsule = PyDict_GetItem(queues, number);
    if (!capsule)
        capsule = store(queues, number, new_queue(device));
    Py_DECREF(number);
    return capsule ? PyCapsule_GetPointer(capsule, NULL) : NULL;
}
