/* Workloads for the shaders in shaders/, with the outputs that their GLSL promises. */
#ifndef TESTS_AUDIT_DEVICE_EXAMPLES_H
#define TESTS_AUDIT_DEVICE_EXAMPLES_H

#include "audit/device/workload.h"

#include <stddef.h>

enum { EXAMPLE_LIMIT = 32, EXAMPLE_DATA_SIZE = 4096 };

/* It points into itself. */
struct example {
    struct workload workload;
    struct workload_check checks[EXAMPLE_LIMIT];
    uint32_t check_count;

    uint32_t code[2048];
    struct workload_resource resources[EXAMPLE_LIMIT];
    struct workload_binding bindings[EXAMPLE_LIMIT];
    struct workload_address addresses[2];
    uint8_t data[EXAMPLE_DATA_SIZE];
};

/* Doubles `value`, which is the data's first word. */
void example_twice(struct example *example, uint32_t value);

void example_buffers(struct example *example);
void example_images(struct example *example);
void example_attributes(struct example *example);
void example_attachments(struct example *example);
void example_without_attachments(struct example *example);

/* Those five. */
extern void (*const examples[5])(struct example *example);

#endif
