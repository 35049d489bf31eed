#include "audit/device/reproducer.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* reproducer.cmake lists the sources. */
static const unsigned char head[] = {
#include "audit/reproducer_head.inc"
};
static const unsigned char tail[] = {
#include "audit/reproducer_tail.inc"
};

static const char introduction[] =
    "/* A shader that a Vulkan driver gets wrong, as `shadermend audit` has found it.\n"
    " *\n"
    " *     cc reproduce.c -lvulkan -lm && ./a.out [INDEX OF THE DEVICE]\n"
    " *     gcc reproduce.c -lvulkan-1 && a.exe [INDEX OF THE DEVICE]      (Windows, with "
    "MinGW-w64)\n"
    " *\n"
    " * It exits with 1 if an output is not allowed or the driver rejects the shader, crashes or\n"
    " * hangs, with 0 if all is well, and with 2 if it cannot run. The shader, its inputs and the\n"
    " * allowed outputs come first. What follows them is the same in every such file. */\n";

static const char preamble[] = "\n#define _XOPEN_SOURCE 700\n"
                               "#pragma GCC diagnostic ignored \"-Wmissing-field-initializers\"\n"
                               "#include <math.h>\n"
                               "#include <string.h>\n";

/* --- Others' text --- */

/* Whether the pair would end a comment, look like the start of one, or start a trigraph. */
static bool is_token(char first, char second)
{
    return (first == '*' && second == '/') || (first == '/' && second == '*') ||
           (first == '?' && second == '?');
}

/* Each line starts with " * ", so one that a backslash joins to the last is harmless. */
static void write_comment(struct text *text, const char *lines)
{
    if (!lines || !*lines)
        return;
    text_format(text, "\n/*\n");
    while (*lines) {
        size_t length = strcspn(lines, "\n"), start = 0;

        text_format(text, " *%s", length ? " " : "");
        for (size_t i = 1; i < length; i++) {
            if (is_token(lines[i - 1], lines[i])) {
                text_append_printable(text, lines + start, i - start);
                text_format(text, " ");
                start = i;
            }
        }
        text_append_printable(text, lines + start, length - start);
        text_format(text, "\n");
        lines += length + (lines[length] != '\0');
    }
    text_format(text, " */\n");
}

static void write_string(struct text *text, const char *string)
{
    text_format(text, "\"");
    for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
        if (*at < ' ' || *at > '~' || strchr("\"\\?", *at))
            text_format(text, "\\%03o", *at);
        else
            text_format(text, "%c", *at);
    }
    text_format(text, "\"");
}

/* --- Values --- */

/* The command keeps the "C" locale, and 17 digits give every double back. */
static void write_double(struct text *text, const char *member, double value)
{
    char digits[32];

    snprintf(digits, sizeof digits, "%.17g", fabs(value));
    text_format(text, ", .%s = %s%s", member, signbit(value) ? "-" : "",
                isnan(value)   ? "NAN"
                : isinf(value) ? "INFINITY"
                               : digits);
}

#define NAMED(value) [value] = #value
#define NAME_OF(names, value) name_of(names, COUNT_OF(names), value).string

static const char *const stage_names[] = {NAMED(VK_SHADER_STAGE_VERTEX_BIT),
                                          NAMED(VK_SHADER_STAGE_FRAGMENT_BIT),
                                          NAMED(VK_SHADER_STAGE_COMPUTE_BIT)};

static const char *const descriptor_names[] = {
    NAMED(VK_DESCRIPTOR_TYPE_SAMPLER),
    NAMED(VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER),
    NAMED(VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE),
    NAMED(VK_DESCRIPTOR_TYPE_STORAGE_IMAGE),
    NAMED(VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER),
    NAMED(VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER),
    NAMED(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER),
    NAMED(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER),
    NAMED(VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT),
};

static const char *const view_names[] = {
    NAMED(VK_IMAGE_VIEW_TYPE_1D),         NAMED(VK_IMAGE_VIEW_TYPE_2D),
    NAMED(VK_IMAGE_VIEW_TYPE_3D),         NAMED(VK_IMAGE_VIEW_TYPE_CUBE),
    NAMED(VK_IMAGE_VIEW_TYPE_1D_ARRAY),   NAMED(VK_IMAGE_VIEW_TYPE_2D_ARRAY),
    NAMED(VK_IMAGE_VIEW_TYPE_CUBE_ARRAY),
};

static const char *const filter_names[] = {NAMED(VK_FILTER_NEAREST), NAMED(VK_FILTER_LINEAR)};

static const char *const address_mode_names[] = {
    NAMED(VK_SAMPLER_ADDRESS_MODE_REPEAT),
    NAMED(VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT),
    NAMED(VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE),
    NAMED(VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER),
};

#define FORMATS(channels)                                                                          \
    NAMED(VK_FORMAT_##channels##_UINT), NAMED(VK_FORMAT_##channels##_SINT),                        \
        NAMED(VK_FORMAT_##channels##_SFLOAT)

static const char *const format_names[] = {
    NAMED(VK_FORMAT_UNDEFINED),
    NAMED(VK_FORMAT_R8G8B8A8_UNORM),
    NAMED(VK_FORMAT_D32_SFLOAT),
    FORMATS(R16G16B16A16),
    FORMATS(R32),
    FORMATS(R32G32),
    FORMATS(R32G32B32),
    FORMATS(R32G32B32A32),
};

struct name {
    char string[48];
};

/* The rarer values of an enumeration go by their numbers. */
static struct name name_of(const char *const *names, size_t count, uint32_t value)
{
    struct name name;

    if (value < count && names[value])
        snprintf(name.string, sizeof name.string, "%s", names[value]);
    else
        snprintf(name.string, sizeof name.string, "%u", value);
    return name;
}

/* --- The workload's arrays --- */

static void write_code(struct text *text, const char *name, struct workload_code code)
{
    text_format(text, "\nstatic const uint32_t %s[] = {", name);
    for (uint32_t i = 0; i < code.size / sizeof *code.words; i++)
        text_format(text, "%s0x%08x,", i % 8 ? " " : "\n    ", code.words[i]);
    text_format(text, "\n};\n");
}

static void write_data(struct text *text, const struct workload *workload)
{
    enum { ROW = 16 };
    static const uint8_t zeros[ROW];

    text_format(text, "\n/* Rows of zeros are left out. */\nstatic uint8_t input_data[%u] = {\n",
                MAX(workload->data_size, 1));
    for (uint32_t at = 0; at < workload->data_size; at += ROW) {
        uint32_t size = MIN(workload->data_size - at, ROW);

        if (at && !memcmp(workload->data + at, zeros, size))
            continue;
        text_format(text, "    [%u] =", at);
        for (uint32_t i = 0; i < size; i++)
            text_format(text, " 0x%02x,", workload->data[at + i]);
        text_format(text, "\n");
    }
    text_format(text, "%s};\n", workload->data_size ? "" : "    0,\n");
}

static void write_constant(struct text *text, const struct workload *workload, uint32_t index)
{
    const VkSpecializationMapEntry *constant = &workload->constants[index];

    text_format(text, ".constantID = %u, .offset = %u, .size = %zu", constant->constantID,
                constant->offset, constant->size);
}

static void write_resource(struct text *text, const struct workload *workload, uint32_t index)
{
    const struct workload_resource *resource = &workload->resources[index];

    if (resource->kind == WORKLOAD_SAMPLER) {
        text_format(text, "WORKLOAD_SAMPLER, .filter = %s, .compares = %d",
                    NAME_OF(filter_names, resource->filter), resource->compares);
        write_double(text, "max_lod", resource->max_lod);
        text_format(text, ",\n           .address_mode = %s",
                    NAME_OF(address_mode_names, resource->address_mode));
        return;
    }
    text_format(text, "%s, .contents = {%u, %u}, .is_read_back = %d",
                resource->kind == WORKLOAD_IMAGE ? "WORKLOAD_IMAGE" : "WORKLOAD_BUFFER",
                resource->contents.offset, resource->contents.size, resource->is_read_back);
    if (resource->format)
        text_format(text, ",\n           .format = %s", NAME_OF(format_names, resource->format));
    if (resource->kind == WORKLOAD_IMAGE)
        text_format(text,
                    ", .view_type = %s,\n           .width = %u, .height = %u, .depth = %u, "
                    ".levels = %u, .samples = %u, .layers = %u",
                    NAME_OF(view_names, resource->view_type), resource->width, resource->height,
                    resource->depth, resource->levels, resource->samples, resource->layers);
}

static void write_binding(struct text *text, const struct workload *workload, uint32_t index)
{
    const struct workload_binding *binding = &workload->bindings[index];

    text_format(text, "%s, .count = %u, .first = %u, .period = %u",
                NAME_OF(descriptor_names, binding->type), binding->count, binding->first,
                binding->period);
    if (binding->type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
        text_format(text, ",\n           .first_sampler = %u", binding->first_sampler);
    if (binding->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
        text_format(text, ",\n           .input_attachment_index = %u",
                    binding->input_attachment_index);
}

static void write_address(struct text *text, const struct workload *workload, uint32_t index)
{
    text_format(text, ".offset = %u, .resource = %u", workload->addresses[index].offset,
                workload->addresses[index].resource);
}

static void write_attribute(struct text *text, const struct workload *workload, uint32_t index)
{
    const struct workload_attribute *attribute = &workload->attributes[index];

    text_format(text, ".location = %u, .format = %s, .offset = %u", attribute->location,
                NAME_OF(format_names, attribute->format), attribute->offset);
}

struct array {
    const char *type, *member, *count_member;
    uint32_t count;
    void (*write_element)(struct text *text, const struct workload *workload, uint32_t index);
};

static void write_array(struct text *text, const struct workload *workload,
                        const struct array *array)
{
    if (!array->count)
        return;
    text_format(text, "\n    .%s = %u,\n    .%s = (const %s[]){\n", array->count_member,
                array->count, array->member, array->type);
    for (uint32_t i = 0; i < array->count; i++) {
        text_format(text, "        [%u] = {", i);
        array->write_element(text, workload, i);
        text_format(text, "},\n");
    }
    text_format(text, "    },\n");
}

/* --- The workload --- */

static void write_range(struct text *text, const char *member, struct workload_range range)
{
    if (range.size)
        text_format(text, "    .%s = {%u, %u},\n", member, range.offset, range.size);
}

static void write_attachment(struct text *text, const char *before, uint32_t resource)
{
    if (resource == WORKLOAD_NONE)
        text_format(text, "%sWORKLOAD_NONE", before);
    else
        text_format(text, "%s%u", before, resource);
}

static void write_stage(struct text *text, const struct workload *workload)
{
    const uint32_t *groups = workload->groups, *size = workload->workgroup_size;

    if (workload->only_compiles)
        text_format(text, "    .only_compiles = true,\n");
    if (workload->stage == VK_SHADER_STAGE_COMPUTE_BIT)
        text_format(text,
                    "    .groups = {%u, %u, %u},\n    .workgroup_size = {%u, %u, %u},\n"
                    "    .workgroup_memory_size = %u,\n    .subgroup_size = %u,\n",
                    groups[0], groups[1], groups[2], size[0], size[1], size[2],
                    workload->workgroup_memory_size, workload->subgroup_size);
    if (workload->stage != VK_SHADER_STAGE_FRAGMENT_BIT)
        return;
    text_format(text, "    .partner = {partner_code, sizeof partner_code},\n");
    text_format(text, "    .varying_locations = %u,\n", workload->varying_locations);
    for (uint32_t i = 0; i < WORKLOAD_COLOR_LIMIT; i++)
        write_attachment(text,
                         !i      ? "    .colors = {"
                         : i % 4 ? ", "
                                 : ",\n               ",
                         workload->colors[i]);
    write_attachment(text, "},\n    .depth = ", workload->depth);
    text_format(text, ",\n");
}

static void write_workload(struct text *text, const struct workload *workload)
{
    const struct array arrays[] = {
        {"VkSpecializationMapEntry", "constants", "constant_count", workload->constant_count,
         write_constant},
        {"struct workload_resource", "resources", "resource_count", workload->resource_count,
         write_resource},
        {"struct workload_binding", "bindings", "binding_count", workload->binding_count,
         write_binding},
        {"struct workload_address", "addresses", "address_count", workload->address_count,
         write_address},
        {"struct workload_attribute", "attributes", "attribute_count", workload->attribute_count,
         write_attribute},
    };

    text_format(text, "\nstatic const struct workload reproduced = {\n    .stage = %s,\n",
                NAME_OF(stage_names, workload->stage));
    text_format(text, "    .code = {shader_code, sizeof shader_code},\n    .entry_point = ");
    write_string(text, workload->entry_point);
    text_format(text, ",\n    .data = input_data,\n    .data_size = sizeof input_data,\n");
    write_stage(text, workload);
    write_range(text, "constant_values", workload->constant_values);
    write_range(text, "push_constants", workload->push_constants);
    write_range(text, "vertices", workload->vertices);
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        write_array(text, workload, &arrays[i]);
    text_format(text, "};\n");
}

static void write_checks(struct text *text, const struct workload_check *checks, uint32_t count)
{
    text_format(text, "\nstatic const struct workload_check checks[] = {\n");
    for (uint32_t i = 0; i < count; i++) {
        const struct workload_check *check = &checks[i];

        text_format(text, "    {.offset = %u, .size = %u", check->offset, check->size);
        if (check->is_interval) {
            text_format(text, ", .is_interval = true");
            write_double(text, "low", check->low);
            write_double(text, "high", check->high);
        } else {
            text_format(text, ", .bits = 0x%" PRIx64 ", .mask = 0x%" PRIx64, check->bits,
                        check->mask);
        }
        text_format(text, "},\n");
    }
    text_format(text, "    {0},\n};\n");
}

void reproducer_write(struct text *text, const struct workload *workload,
                      const struct workload_check *checks, uint32_t check_count,
                      const char *description, const char *assembly)
{
    text_append(text, introduction, strlen(introduction));
    write_comment(text, description);
    write_comment(text, assembly);
    text_append(text, preamble, strlen(preamble));
    text_append(text, (const char *)head, sizeof head);

    text_format(text, "\n/* ==== The shader, its inputs and the allowed outputs ==== */\n");
    write_code(text, "shader_code", workload->code);
    if (workload->stage == VK_SHADER_STAGE_FRAGMENT_BIT)
        write_code(text, "partner_code", workload->partner);
    write_data(text, workload);
    write_workload(text, workload);
    write_checks(text, checks, check_count);
    text_append(text, (const char *)tail, sizeof tail);
}
