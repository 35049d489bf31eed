/* What the tests of attached WGSL share. */
#ifndef TESTS_LAYER_ATTACHING_H
#define TESTS_LAYER_ATTACHING_H

#include "tests/layer/fixture.h"

/* The body of a compute shader's "main", which sees the buffer `data`. */
#define COMPUTE(declarations, body)                                                                \
    declarations "\n@group(0) @binding(0) var<storage, read_write> data: array<f32>;\n"            \
                 "@compute @workgroup_size(1) fn main() { " body " }\n"

#define NEGATING COMPUTE("", "data[0] = -data[0];")
#define SCALING COMPUTE("@id(7) override factor = 3.0;", "data[0] *= factor;")
#define BROKEN COMPUTE("", "data[0] = nothing;")

extern const struct code stub;

/* The layer's messages to the runner's messenger since the device was opened, and the last one. */
extern unsigned message_count;
extern char last_message[4096];

/* open_on_driver(), with the layer's extension. The first step leaves the features to be edited. */
void open_wgsl_instance(const struct runner_options *options);
void open_for_wgsl(const struct runner_options *options);

/* Both are read-only. */
struct code padded(const char *source);
const VkShaderWgslCreateInfoSHADERMEND *attached(const char *source, const void *next);

/* The stub with that structure. */
const VkShaderModuleCreateInfo *attached_module(const char *source);
struct runner_shader attached_shader(const char *source);

/* One value of four bytes. */
const VkSpecializationInfo *specialization(uint32_t id, const void *value);

/* Runs a shader whose buffer starts as {2}, and returns what it leaves there. */
float result_of(struct runner_dispatch dispatch);

void assert_holds(const char *text, const char *part);

#endif
