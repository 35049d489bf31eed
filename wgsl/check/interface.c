/* The inputs and outputs of shader stages. WGSL #stage-inputs-outputs. */
#include "wgsl/check/checker.h"

const char *const wgsl_stage_names[] = {"vertex", "fragment", "compute"};

enum { MOST_CLIP_DISTANCES = 8 };

/* A stage and a direction, as a bit. */
enum {
    VERTEX_IN = 1 << 0,
    VERTEX_OUT = 1 << 1,
    FRAGMENT_IN = 1 << 2,
    FRAGMENT_OUT = 1 << 3,
    COMPUTE_IN = 1 << 4,
    COMPUTE_OUT = 1 << 5,
};

#define VALUE(word) [WGSL_WORD_##word - WGSL_FIRST_BUILTIN_VALUE]

/* WGSL #builtin-inputs-outputs. */
static const struct builtin_value {
    uint8_t interfaces, scalar, rows, extension;
} builtin_values[] = {
    VALUE(vertex_index) = {VERTEX_IN, WGSL_U32, 1},
    VALUE(instance_index) = {VERTEX_IN, WGSL_U32, 1},
    VALUE(clip_distances) = {VERTEX_OUT, WGSL_F32, 1, WGSL_ENABLE_CLIP_DISTANCES},
    VALUE(position) = {VERTEX_OUT | FRAGMENT_IN, WGSL_F32, 4},
    VALUE(front_facing) = {FRAGMENT_IN, WGSL_BOOL, 1},
    VALUE(frag_depth) = {FRAGMENT_OUT, WGSL_F32, 1},
    VALUE(primitive_index) = {FRAGMENT_IN, WGSL_U32, 1, WGSL_ENABLE_PRIMITIVE_INDEX},
    VALUE(sample_index) = {FRAGMENT_IN, WGSL_U32, 1},
    VALUE(sample_mask) = {FRAGMENT_IN | FRAGMENT_OUT, WGSL_U32, 1},
    VALUE(local_invocation_id) = {COMPUTE_IN, WGSL_U32, 3},
    VALUE(local_invocation_index) = {COMPUTE_IN, WGSL_U32, 1},
    VALUE(global_invocation_id) = {COMPUTE_IN, WGSL_U32, 3},
    VALUE(global_invocation_index) = {COMPUTE_IN, WGSL_U32, 1},
    VALUE(workgroup_id) = {COMPUTE_IN, WGSL_U32, 3},
    VALUE(workgroup_index) = {COMPUTE_IN, WGSL_U32, 1},
    VALUE(num_workgroups) = {COMPUTE_IN, WGSL_U32, 3},
    VALUE(subgroup_invocation_id) = {COMPUTE_IN | FRAGMENT_IN, WGSL_U32, 1, WGSL_ENABLE_SUBGROUPS},
    VALUE(subgroup_size) = {COMPUTE_IN | FRAGMENT_IN, WGSL_U32, 1, WGSL_ENABLE_SUBGROUPS},
    VALUE(subgroup_id) = {COMPUTE_IN, WGSL_U32, 1, WGSL_ENABLE_SUBGROUPS},
    VALUE(num_subgroups) = {COMPUTE_IN, WGSL_U32, 1, WGSL_ENABLE_SUBGROUPS},
};

static unsigned builtin_index(enum wgsl_word builtin)
{
    return builtin - WGSL_FIRST_BUILTIN_VALUE;
}

/* --- In any stage --- */

static void check_builtin(struct wgsl_checker *checker, const struct wgsl_attribute *attribute,
                          const struct wgsl_type *type)
{
    const struct builtin_value *value = &builtin_values[builtin_index(attribute->names[0])];
    const struct wgsl_type *wanted = wgsl_shaped_type(value->scalar, 1, value->rows);
    const char *name = wgsl_word_text(attribute->names[0]);

    if (value->extension)
        wgsl_require(checker->module, value->extension, attribute->span, name);
    if (attribute->names[0] == WGSL_WORD_clip_distances) {
        if (type->kind != WGSL_TYPE_ARRAY || type->element != wanted || !type->count ||
            type->count > MOST_CLIP_DISTANCES)
            wgsl_fail(checker->reporter, attribute->span,
                      "'%s' must be an array of 1 to %u f32, not '%s'", name, MOST_CLIP_DISTANCES,
                      wgsl_type_text(checker, type));
    } else if (type != wanted) {
        wgsl_fail(checker->reporter, attribute->span, "'%s' must be '%s', not '%s'", name,
                  wgsl_type_text(checker, wanted), wgsl_type_text(checker, type));
    }
}

static void read_attribute(struct wgsl_checker *checker, const struct wgsl_attribute *attribute,
                           const struct wgsl_type *type, struct wgsl_io *io)
{
    switch (attribute->word) {
    case WGSL_WORD_builtin:
        check_builtin(checker, attribute, type);
        io->builtin = attribute->names[0];
        io->depth_mode = attribute->names[1];
        break;
    case WGSL_WORD_location:
        if (type->kind > WGSL_TYPE_VECTOR || type->scalar == WGSL_BOOL)
            wgsl_fail(checker->reporter, attribute->span,
                      "@location needs a number or a vector of numbers, not '%s'",
                      wgsl_type_text(checker, type));
        io->has_location = true;
        io->location = wgsl_check_attribute_number(checker, attribute, 0);
        break;
    case WGSL_WORD_blend_src: {
        uint32_t source = wgsl_check_attribute_number(checker, attribute, 0);
        if (source > 1)
            wgsl_fail(checker->reporter, attribute->span, "@blend_src must be 0 or 1");
        io->has_blend_src = true;
        io->blend_src = (uint8_t)source;
        break;
    }
    case WGSL_WORD_interpolate:
        io->interpolation = attribute->names[0];
        io->sampling = attribute->names[1];
        break;
    case WGSL_WORD_invariant:
        io->invariant = true;
        break;
    default:
        break;
    }
}

/* What is wrong with one attribute in view of the others, or NULL. WGSL #interpolation,
 * #invariant-attr and #blend-src-attr. */
static const char *conflict(enum wgsl_word word, const struct wgsl_io *io)
{
    bool picks_vertex = io->sampling == WGSL_WORD_first || io->sampling == WGSL_WORD_either;

    if (word == WGSL_WORD_builtin && io->has_location)
        return "cannot go with @location";
    if (word == WGSL_WORD_invariant && io->builtin != WGSL_WORD_position)
        return "needs @builtin(position)";
    if ((word == WGSL_WORD_interpolate || word == WGSL_WORD_blend_src) && !io->has_location)
        return "needs @location";
    if (word == WGSL_WORD_interpolate && io->sampling &&
        picks_vertex != (io->interpolation == WGSL_WORD_flat))
        return picks_vertex ? "has this sampling only for 'flat'"
                            : "has only the samplings 'first' and 'either' for 'flat'";
    return NULL;
}

struct wgsl_io wgsl_check_io(struct wgsl_checker *checker, const struct wgsl_attribute *attributes,
                             const struct wgsl_type *type)
{
    struct wgsl_io io = {0};

    for (const struct wgsl_attribute *at = attributes; at; at = at->next)
        read_attribute(checker, at, type, &io);
    for (const struct wgsl_attribute *at = attributes; at; at = at->next) {
        const char *problem = conflict(at->word, &io);
        if (problem)
            wgsl_fail(checker->reporter, at->span, "@%s %s", wgsl_word_text(at->word), problem);
    }
    return io;
}

/* WGSL #input-output-locations. */
static void check_dual_source(struct wgsl_checker *checker, const struct wgsl_type *structure,
                              const struct wgsl_member *first)
{
    unsigned others = 0;
    bool is_pair = !first->io.location;

    for (const struct wgsl_member *member = structure->members;
         member < structure->members + structure->count; member++) {
        if (member == first || !member->io.has_location)
            continue;
        others++;
        is_pair &= member->io.has_blend_src && member->io.blend_src != first->io.blend_src &&
                   !member->io.location && member->type == first->type;
    }
    if (!is_pair || others != 1)
        wgsl_fail(checker->reporter, first->span,
                  "with @blend_src, exactly two members have a location: both are at @location(0) "
                  "and of one type, one with @blend_src(0) and one with @blend_src(1)");
}

void wgsl_check_locations(struct wgsl_checker *checker, const struct wgsl_declaration *structure)
{
    for (uint32_t i = 0; i < structure->member_count; i++) {
        const struct wgsl_member *member = &structure->type->members[i];

        if (member->io.has_blend_src)
            check_dual_source(checker, structure->type, member);
        else if (member->io.has_location)
            wgsl_check_unique(checker, structure->span.start, member->io.location, &member->span,
                              "@location");
    }
}

/* --- In an entry point --- */

/* An entry point's inputs, or its outputs. */
struct stage_io {
    const struct wgsl_declaration *entry_point;
    bool is_output;
    uint32_t builtins; /* those seen so far, as bits */
};

/* What is wrong with one input or output, or NULL. */
static const char *problem_with(const struct stage_io *side, const struct wgsl_io *io,
                                const struct wgsl_type *type)
{
    unsigned interface_bit = 1u << (2 * side->entry_point->function->stage + side->is_output);

    if (io->builtin && !(builtin_values[builtin_index(io->builtin)].interfaces & interface_bit))
        return "cannot be this built-in value";
    if (io->builtin)
        return side->builtins >> builtin_index(io->builtin) & 1 ? "repeats a built-in value" : NULL;
    if (interface_bit & (COMPUTE_IN | COMPUTE_OUT))
        return "must be a built-in value";
    if (!io->has_location)
        return "needs @location or @builtin";
    if (io->has_blend_src && interface_bit != FRAGMENT_OUT)
        return "cannot have @blend_src";
    if (interface_bit & (VERTEX_OUT | FRAGMENT_IN) && wgsl_is_integer(type->scalar) &&
        io->interpolation != WGSL_WORD_flat)
        return "holds integers, so it needs @interpolate(flat)";
    return NULL;
}

static void check_io_value(struct wgsl_checker *checker, struct stage_io *side,
                           const struct wgsl_io *io, const struct wgsl_type *type,
                           const struct wgsl_span *span)
{
    const struct wgsl_declaration *entry_point = side->entry_point;
    const char *problem = problem_with(side, io, type);

    if (problem) {
        wgsl_report(checker->reporter, WGSL_ERROR, *span, "this %s %s of '%s' %s",
                    wgsl_stage_names[entry_point->function->stage],
                    side->is_output ? "output" : "input", entry_point->name->text, problem);
        wgsl_stop_at(checker, entry_point);
    }
    /* Only inputs can clash here: several outputs form a structure, and wgsl_check_locations()
     * has seen that. */
    if (io->builtin)
        side->builtins |= UINT32_C(1) << builtin_index(io->builtin);
    else if (!side->is_output)
        wgsl_check_unique(checker, entry_point->span.start, io->location, span, "@location");
}

static void check_io_values(struct wgsl_checker *checker, struct stage_io *side,
                            const struct wgsl_io *io, const struct wgsl_type *type,
                            const struct wgsl_span *span)
{
    if (type->kind != WGSL_TYPE_STRUCT) {
        check_io_value(checker, side, io, type, span);
        return;
    }
    for (const struct wgsl_member *member = type->members; member < type->members + type->count;
         member++)
        check_io_value(checker, side, &member->io, member->type, &member->span);
}

void wgsl_check_interface(struct wgsl_checker *checker, struct wgsl_declaration *entry_point)
{
    struct wgsl_function *function = entry_point->function;
    struct stage_io inputs = {entry_point}, outputs = {entry_point, .is_output = true};

    for (uint32_t i = 0; i < function->parameter_count; i++) {
        struct wgsl_declaration *parameter = function->parameters[i];

        parameter->io = wgsl_check_io(checker, parameter->attributes, parameter->type);
        check_io_values(checker, &inputs, &parameter->io, parameter->type, &parameter->span);
    }
    if (entry_point->type) {
        function->result = wgsl_check_io(checker, function->result_attributes, entry_point->type);
        check_io_values(checker, &outputs, &function->result, entry_point->type,
                        &entry_point->type_expression->span);
    }
    if (function->stage == WGSL_VERTEX &&
        !(outputs.builtins >> builtin_index(WGSL_WORD_position) & 1))
        wgsl_fail(checker->reporter, entry_point->span,
                  "a vertex shader must return @builtin(position)");
}
