/* Tuning files: a format line, and then the rules of each device. See docs/tuning.md. */
#ifndef AUX_TUNING_FILE_H
#define AUX_TUNING_FILE_H

#include "aux/tuning.h"

#define FORMAT_KEYWORD "shoal-tuning"
#define DEVICE_KEYWORD "device"

enum {
    TUNING_FORMAT = 1,
    MAX_TUNING_MIB = 1,

    /* A table's room for an operation is shared out beforehand, so that the limit on a file does
     * not depend on the device, nor shrink when a release adds rules of its own. */
    MAX_BUILT_IN_RULES = 128, /* with one that the bench forces */
    MAX_FILE_RULES = MAX_RULES - MAX_BUILT_IN_RULES
};

/* Returns the device's rules, as text that tuning_prepend takes and the caller frees; or NULL after
 * an error, which is SHOAL_UNSUPPORTED for a sound file that is for other devices only. */
char *read_tuning_file(const char *path, const char *device_name, const kernel *const *kernels,
                       outcome *o);

#endif
