/* The NaN watch of one device. mend_shader() adds code by which a shader reports the first of its
 * instructions that makes a NaN or an infinity from finite operands. Reports come back through a
 * buffer, which the caller provides. Any number of threads may share a watch. */
#ifndef MEND_WATCH_WATCH_H
#define MEND_WATCH_WATCH_H

#include <stddef.h>
#include <stdint.h>

extern const size_t watch_buffer_size;

struct watch_target {
    void *mapped;     /* the buffer, which is coherent and starts as zeros */
    uint64_t address; /* the same, for the device */
    uint32_t stages;  /* enum ir_stage: those that may store */
};

/* NULL if memory runs out. */
struct watch *watch_create(struct watch_target target);
void watch_destroy(struct watch *watch);

/* Hands over each new report as a line of text. The device may be at work meanwhile. With nothing
 * new, it reads one word of the buffer and takes no lock. */
void watch_read(struct watch *watch, void (*take)(const void *context, const char *report),
                const void *context);

#endif
