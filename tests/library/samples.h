/* A context and a shader that between them take every step: rules, a pass, a polyfill, a warning,
 * an override and reflection. */
#ifndef TESTS_LIBRARY_SAMPLES_H
#define TESTS_LIBRARY_SAMPLES_H

#include <shadermend/shadermend.h>

#include <string.h>

static const struct shadermend_text sample_rules = {
    "studio.json",
    "{\"format\": 1, \"rules\": [{\"id\": \"studio\", \"match\": {\"driver\": \"mesa_radv\"},\n"
    "  \"passes\": [\"float-abs-bits\"], \"polyfills\": [{\"instruction\": \"GLSL.std.450.Sqrt\",\n"
    "  \"wgsl\": \"fn polyfill(x: T) -> T { return x * inverseSqrt(x); }\"}]}]}",
};

static const struct shadermend_context_options sample_context = {
    .size = sizeof sample_context,
    .target = "vulkan1.2,shaderFloat16",
    .driver = "driver=mesa_radv,version=25.2.8",
    .app = "application=Sample",
    .skip = "no-such-rule",
    .rules = &sample_rules,
    .rule_count = 1,
};

static const struct shadermend_text sample_shader = {
    "sample.wgsl",
    "diagnostic(off, no_such_rule);\n"
    "struct Data { x: f32, y: array<vec2f> }\n"
    "override scale: f32;\n"
    "@group(0) @binding(0) var<storage, read_write> data: Data;\n"
    "@compute @workgroup_size(1) fn main() { data.x = -abs(sqrt(data.y[0].x)) * scale; }\n",
};

static const struct shadermend_override_value sample_value = {"scale", 2};

static const struct shadermend_compile_options sample_options = {
    .size = sizeof sample_options,
    .debug_info = true,
    .reflect = true,
    .overrides = &sample_value,
    .override_count = 1,
};

static inline bool same_words(const struct shadermend_result *a, const struct shadermend_result *b)
{
    return a->size == b->size && (!a->size || !memcmp(a->words, b->words, a->size));
}

#endif
