#include "tests/passes/features/feature.h"

#include <ctype.h>

struct edit {
    struct job *job;
    const struct feature *feature;
    const struct module *original;
    const struct line *only_type; /* the one to replace; NULL for all that the feature can */
    lines copy;                   /* up to the line in hand */
};

/* The original definition of an id; a line without an op for any other word. */
static const struct line *definition_of(const struct edit *edit, const char *name)
{
    static const struct line none = {.op = ""};
    const struct line *line = name_get(&edit->original->definitions, name);

    return line ? line : &none;
}

static const struct line *type_of(const struct edit *edit, const char *value)
{
    return definition_of(edit, line_operand(definition_of(edit, value), 0));
}

/* Gives the line another op and other operands. */
static bool become(struct line *line, const struct line *other)
{
    line->op = other->op;
    line->operands = other->operands;
    return true;
}

static void insert_operand(struct edit *edit, struct line *line, uint32_t index, const char *word)
{
    VECTOR_PUSH(edit->job, &line->operands, word);
    memmove(line->operands.items + index + 1, line->operands.items + index,
            (line->operands.count - 1 - index) * sizeof word);
    line->operands.items[index] = word;
}

/* --- Types --- */

static bool is_float(const struct line *type)
{
    return same(type->op, "OpTypeFloat");
}

/* No IEEE float has 8 bits, so only an integer can put an 8-bit float into a bitcast. */
static bool is_float_or_byte(const struct line *type)
{
    return is_float(type) || (same(type->op, "OpTypeInt") && same(line_operand(type, 0), "8"));
}

static bool is_vector(const struct line *type)
{
    return same(type->op, "OpTypeVector");
}

static bool is_float_or_vector(const struct line *type)
{
    return is_float(type) || is_vector(type);
}

static bool changes_shape(const struct feature *feature)
{
    return strstr(feature->definition, "COMPONENT");
}

static bool is_replaced(const struct edit *edit, const char *name)
{
    const struct line *type = definition_of(edit, name);

    if (edit->only_type)
        return type == edit->only_type;
    /* Where the vectors change their shape, their components must stay scalars. */
    return edit->feature->replaces(type) && (is_vector(type) || !changes_shape(edit->feature));
}

static bool replace_type(struct edit *edit, struct line *line)
{
    struct job *job = edit->job;
    const char *component = line_operand(line, 0);

    if (strstr(line->op, "Constant") && is_replaced(edit, line_operand(line, 0)))
        return become(line, line_format(job, "OpConstantNull %s", line_operand(line, 0)));
    if (!line->result || !is_replaced(edit, line->result))
        return false;
    if (!is_vector(line) && changes_shape(edit->feature)) {
        struct line *scalar = job_copy(job, line, 1, sizeof *line);

        component = scalar->result = job_format(job, "%s.component", line->result);
        VECTOR_PUSH(job, &edit->copy, scalar);
    }
    struct line *type = line_format(job, "%s", edit->feature->definition);
    VECTOR_FOR_EACH(const char *, word, &type->operands) {
        if (same(*word, "COMPONENT"))
            *word = component;
        else if (same(*word, "COUNT"))
            *word = job_format(job, "%%new.%s", line_operand(line, 1));
    }
    return become(line, type);
}

/* --- Replicated composites --- */

static bool replicate(struct edit *edit, struct line *line)
{
    if (!same(line->op, "OpConstantComposite") && !same(line->op, "OpSpecConstantComposite") &&
        !same(line->op, "OpCompositeConstruct"))
        return false;
    for (uint32_t i = 2; i < line->operands.count; i++) {
        if (!same(line_operand(line, i), line_operand(line, 1)))
            return false;
    }
    return become(line, line_format(edit->job, "%sReplicateEXT %s %s", line->op,
                                    line_operand(line, 0), line_operand(line, 1)));
}

/* --- Aliased workgroup blocks: no edit makes them, so only cases that have them count --- */

static bool declares_workgroup_blocks(struct edit *edit, struct line *line)
{
    (void)edit;
    return same(line->op, "OpCapability") &&
           same(line_operand(line, 0), "WorkgroupMemoryExplicitLayoutKHR");
}

/* --- Untyped pointers --- */

/* Vulkan allows them only into memory that has an explicit layout. */
static bool may_be_untyped(struct edit *edit, const struct line *type)
{
    const char *storage = line_operand(type, 0);

    if (!same(type->op, "OpTypePointer"))
        return false;
    VECTOR_FOR_EACH(struct line *, line, &edit->original->instructions) {
        /* The validator of SPIRV-Tools 2026.2 throws if such a value is stored through one. */
        VECTOR_FOR_EACH(const char *, decoration, &(*line)->decorations) {
            if (starts_with(*decoration, "FPRoundingMode"))
                return false;
        }
        if (same(storage, "Workgroup") && declares_workgroup_blocks(edit, *line))
            return true;
    }
    return strstr(storage, "StorageBuffer") || same(storage, "Uniform") ||
           same(storage, "PushConstant");
}

static bool untype(struct edit *edit, struct line *line)
{
    const struct line *type = definition_of(edit, line_operand(line, 0));

    if (may_be_untyped(edit, line))
        return become(line,
                      line_format(edit->job, "OpTypeUntypedPointerKHR %s", line_operand(line, 0)));
    if (!may_be_untyped(edit, type))
        return false;
    if (same(line->op, "OpVariable"))
        insert_operand(edit, line, 2, line_operand(type, 1));
    else if (strstr(line->op, "AccessChain"))
        insert_operand(edit, line, 1, line_operand(type_of(edit, line_operand(line, 1)), 1));
    else
        return false;
    line->op = job_format(edit->job, "OpUntyped%sKHR", line->op + strlen("Op"));
    return true;
}

/* --- The Vulkan memory model --- */

/* A plain access to shared memory gets the operands that stand for Coherent in this model. */
static bool make_coherent(struct edit *edit, struct line *line)
{
    bool is_load = same(line->op, "OpLoad");

    if ((is_load || same(line->op, "OpStore")) && line->operands.count == 2) {
        const char *storage = line_operand(type_of(edit, line_operand(line, is_load)), 0);

        if (same(storage, "StorageBuffer") || same(storage, "Workgroup")) {
            insert_operand(edit, line, 2,
                           is_load ? "MakePointerVisible|NonPrivatePointer"
                                   : "MakePointerAvailable|NonPrivatePointer");
            insert_operand(edit, line, 3, "%new.2");
        }
    }
    return same(line->op, "OpVariable") || strstr(line->op, "Barrier");
}

/* --- Fast math --- */

static bool names_floats(const char *type)
{
    return starts_with(type, "%f") && isdigit((unsigned char)type[2]) && !strchr(type, '_');
}

static bool uses_floats(const struct edit *edit, const struct line *line)
{
    VECTOR_FOR_EACH(const char *, operand, &line->operands) {
        if (names_floats(*operand) || names_floats(line_operand(definition_of(edit, *operand), 0)))
            return true;
    }
    return false;
}

static bool forbid_fast_math(struct edit *edit, struct line *line)
{
    static const char *const declarations[] = {"OpType",     "OpConstant", "OpSpecConstant",
                                               "OpFunction", "OpUndef",    "OpVariable"};

    for (size_t i = 0; i < COUNT_OF(declarations); i++) {
        if (starts_with(line->op, declarations[i]))
            return false;
    }
    if (!line->result || !uses_floats(edit, line))
        return false;
    VECTOR_PUSH(edit->job, &line->decorations, "FPFastMathMode None");
    return true;
}

/* 32-bit floats get every flag, which leaves the other widths with none. */
static bool set_fast_math_default(struct edit *edit, struct line *line)
{
    /* The mode forbids NoContraction, but the validator misses one that comes through a group. */
    if (same(line->op, "OpDecorate") && same(line_operand(line, 1), "NoContraction"))
        become(line,
               line_format(edit->job, "OpDecorate %s FPFastMathMode None", line_operand(line, 0)));
    if (same(line->op, "OpEntryPoint"))
        VECTOR_PUSH(edit->job, &edit->copy,
                    line_format(edit->job,
                                "OpExecutionModeId %s FPFastMathDefault %%f32 %%u32_0x7000f",
                                line_operand(line, 1)));
    return is_float(line);
}

#define DECLARE(capability, extension) "OpCapability " capability, "OpExtension \"" extension "\""

const struct feature features[] = {
    {"bfloat16",
     80,
     replace_type,
     {DECLARE("BFloat16TypeKHR", "SPV_KHR_bfloat16"), "OpCapability BFloat16DotProductKHR"},
     is_float,
     "OpTypeFloat 16 BFloat16KHR"},
    {"E4M3 floats",
     80,
     replace_type,
     {DECLARE("Float8EXT", "SPV_EXT_float8")},
     is_float_or_byte,
     "OpTypeFloat 8 Float8E4M3EXT"},
    {"E5M2 floats",
     80,
     replace_type,
     {DECLARE("Float8EXT", "SPV_EXT_float8")},
     is_float_or_byte,
     "OpTypeFloat 8 Float8E5M2EXT"},
    {"cooperative matrices",
     120,
     replace_type,
     {DECLARE("CooperativeMatrixKHR", "SPV_KHR_cooperative_matrix")},
     is_float_or_vector,
     "OpTypeCooperativeMatrixKHR COMPONENT %new.3 %new.8 %new.8 %new.2",
     .needs_vulkan_memory_model = true},
    {"cooperative vectors",
     520,
     replace_type,
     {DECLARE("CooperativeVectorNV", "SPV_NV_cooperative_vector")},
     is_float_or_vector,
     "OpTypeCooperativeVectorNV COMPONENT %new.8"},
    {"vectors of eight",
     350,
     replace_type,
     {DECLARE("LongVectorEXT", "SPV_EXT_long_vector")},
     is_vector,
     "OpTypeVector COMPONENT 8"},
    {"vectors of one",
     350,
     replace_type,
     {DECLARE("LongVectorEXT", "SPV_EXT_long_vector")},
     is_vector,
     "OpTypeVector COMPONENT 1"},
    {"vectors sized by an id",
     460,
     replace_type,
     {DECLARE("LongVectorEXT", "SPV_EXT_long_vector")},
     is_vector,
     "OpTypeVectorIdEXT COMPONENT COUNT"},
    {"replicated composites",
     35,
     replicate,
     {DECLARE("ReplicatedCompositesEXT", "SPV_EXT_replicated_composites")},
     .rows = ROWS_OWN_PASSES,
     .extension = "VK_EXT_shader_replicated_composites"},
    {"untyped pointers",
     12,
     untype,
     {DECLARE("UntypedPointersKHR", "SPV_KHR_untyped_pointers")},
     .rows = ROWS_EACH_PASS,
     .extension = "VK_KHR_shader_untyped_pointers"},
    {"aliased workgroup blocks", 4, declares_workgroup_blocks, .rows = ROWS_EACH_PASS,
     .extension = "VK_KHR_workgroup_memory_explicit_layout"},
    {"FPFastMathMode",
     300,
     forbid_fast_math,
     {DECLARE("FloatControls2", "SPV_KHR_float_controls2")},
     .rows = ROWS_OWN_PASSES,
     .extension = "VK_KHR_shader_float_controls2"},
    {"FPFastMathDefault",
     330,
     set_fast_math_default,
     {DECLARE("FloatControls2", "SPV_KHR_float_controls2")},
     .least_version = IR_VERSION(1, 2)},
    {"the Vulkan memory model", 80, make_coherent, .needs_vulkan_memory_model = true,
     .rows = ROWS_OWN_PASSES, .extension = "VK_KHR_vulkan_memory_model"},
    {"the Vulkan memory model with device scope",
     80,
     make_coherent,
     {"OpCapability VulkanMemoryModelDeviceScope"},
     .needs_vulkan_memory_model = true},
};

const size_t feature_count = COUNT_OF(features);

static void declare(struct edit *edit, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count && texts[i]; i++)
        VECTOR_PUSH(edit->job, &edit->copy, line_format(edit->job, "%s", texts[i]));
}

/* The runner has already spelled the line's decorations out as instructions. */
static struct line *copy_line(struct job *job, const struct line *line)
{
    struct line *copy = JOB_NEW(job, struct line);

    *copy = (struct line){line->result, line->op};
    VECTOR_FOR_EACH(const char *, operand, &line->operands)
        VECTOR_PUSH(job, &copy->operands, *operand);
    return copy;
}

static void add_edited(module_list *modules, struct edit edit)
{
    static const char *const numbers[] = {
        "%new.2 = OpConstant %u32 2", "%new.3 = OpConstant %u32 3", "%new.4 = OpConstant %u32 4",
        "%new.8 = OpConstant %u32 8"};
    static const char *const memory_model[] = {
        DECLARE("VulkanMemoryModel", "SPV_KHR_vulkan_memory_model")};
    const struct feature *feature = edit.feature;
    bool has_feature = false;

    declare(&edit, feature->declarations, COUNT_OF(feature->declarations));
    declare(&edit, numbers, COUNT_OF(numbers));
    VECTOR_FOR_EACH(struct line *, original, &edit.original->instructions) {
        struct line *line = copy_line(edit.job, *original);

        /* The runner supplies this type again, above the numbers. */
        if (line->result && same(line->result, "%u32"))
            continue;
        if (feature->needs_vulkan_memory_model && same(line->op, "OpMemoryModel")) {
            declare(&edit, memory_model, COUNT_OF(memory_model));
            line->operands.items[1] = "Vulkan";
        }
        has_feature |= feature->edit(&edit, line);
        VECTOR_PUSH(edit.job, &edit.copy, line);
    }
    if (has_feature)
        VECTOR_PUSH(edit.job, modules, edit.copy);
}

module_list feature_bring_in(struct job *job, const struct feature *feature,
                             const struct module *module)
{
    module_list modules = {0};

    VECTOR_FOR_EACH(struct line *, line, &module->instructions) {
        if (feature->replaces && feature->replaces(*line))
            add_edited(&modules, (struct edit){job, feature, module, *line});
    }
    if (modules.count != 1)
        add_edited(&modules, (struct edit){job, feature, module});
    return modules;
}
