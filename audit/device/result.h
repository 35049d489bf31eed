/* How a workload has ended. */
#ifndef AUDIT_DEVICE_RESULT_H
#define AUDIT_DEVICE_RESULT_H

#include <stdbool.h>

struct device_result {
    enum device_status {
        DEVICE_DONE,
        DEVICE_UNSUPPORTED, /* a format, a count or a size is beyond the device or its memory */
        DEVICE_REJECTED,    /* the driver would not make the module or the pipeline */
        DEVICE_CRASHED,     /* the child died, or the device was lost */
        DEVICE_HUNG,
        DEVICE_UNAVAILABLE, /* no fault of the shader's: the child cannot be started */
        DEVICE_INTERRUPTED,
    } status;
    bool is_compiled; /* the pipeline had been made by then */
    char why[256];    /* unless it is done: "the driver crashes (Segmentation fault)" */
};

#endif
