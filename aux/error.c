#include "aux/error.h"

#include <stdarg.h>
#include <stdio.h>

shoal_status fail(outcome *o, shoal_status status, const char *format, ...)
{
    if (o->status != SHOAL_OK)
        return o->status;
    const int prefix = snprintf(o->message, MESSAGE_SIZE, "shoal_%s: ", o->routine);
    va_list values;
    va_start(values, format);
    (void)vsnprintf(o->message + prefix, (size_t)(MESSAGE_SIZE - prefix), format, values);
    va_end(values);
    return o->status = status;
}

const char *shoal_status_string(shoal_status status)
{
    switch (status) {
    case SHOAL_OK:
        return "success";
    case SHOAL_INVALID_ARGUMENT:
        return "an argument is invalid";
    case SHOAL_OUT_OF_MEMORY:
        return "out of memory";
    case SHOAL_MEMBER_FAILED:
        return "a member of a batch failed";
    case SHOAL_DEVICE_ERROR:
        return "CUDA reported an error";
    case SHOAL_NOT_BUILT:
        return "Shoal was built without its CUDA back end (build it with CUDA=1)";
    case SHOAL_NO_DRIVER:
        return "the CUDA driver is missing, or older than the toolkit that built Shoal";
    case SHOAL_NO_DEVICE:
        return "there is no GPU that this build of Shoal has kernels for (see CUDA_ARCHS)";
    case SHOAL_UNSUPPORTED:
        return "the tuning file is for another device";
    }
    return "unknown status";
}
