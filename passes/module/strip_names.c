/* Some Adreno drivers fail the pipeline where two stage inputs or outputs have the same name.
 * OpString stays: debug information and rules use it.
 * https://github.com/gfx-rs/naga/issues/1331 */
#include "base/hash.h"
#include "ir/decorations.h"
#include "passes/pass.h"

enum { TARGET, NAME };
enum { CLASHING = 1 << 0, OTHERS = 1 << 1 };

/* The name that an instruction gives to an input or output other than a built-in, or NULL. The
 * variable of an anonymous block has an empty name, which does not count. */
static const char *stage_io_name(struct ir_builder *b, const struct ir_inst *inst)
{
    const struct ir_inst *target = ir_def(b->module, inst->arguments[TARGET]);

    if (inst->op != IR_OP(Name) || target->op != IR_OP(Variable) ||
        (target->arguments[0] != SpvStorageClassInput &&
         target->arguments[0] != SpvStorageClassOutput))
        return NULL;
    const char *name = ir_string(b->module, inst, NAME);
    return *name && !ir_find_decoration(b->module, target->result, SpvDecorationBuiltIn) ? name
                                                                                         : NULL;
}

/* A collision of hashes only costs two names, so the texts are not compared. */
static uint64_t key_of(const char *name)
{
    return hash_bytes(name, strlen(name)) | 1;
}

static bool is_name(const struct ir_inst *inst)
{
    return inst->op == IR_OP(Name) || inst->op == IR_OP(MemberName);
}

static bool strip_names(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    bool strips_all = pass->value->number == (CLASHING | OTHERS), changed = false;
    struct map counts = {0};

    IR_FOR_EACH_IN(inst, b->module, IR_NAMES) {
        const char *name = is_name(inst) && !strips_all ? stage_io_name(b, inst) : NULL;
        if (name)
            map_at(b->job, &counts, key_of(name))->number++;
    }
    IR_FOR_EACH_IN(inst, b->module, IR_NAMES) {
        if (!is_name(inst))
            continue;
        const char *name = strips_all ? NULL : stage_io_name(b, inst);
        bool clashes = name && map_get(&counts, key_of(name)).number > 1;

        if (pass->value->number & (clashes ? CLASHING : OTHERS)) {
            ir_remove(b->module, inst);
            changed = true;
        }
    }
    return changed;
}

const struct pass pass_strip_names = {
    .name = "strip-names",
    .summary = "Removes OpName and OpMemberName.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(Name), IR_OP(MemberName)},
    .parameter =
        {
            .kind = PASS_PARAMETER_CHOICES,
            .summary = "the names; one clashes if two stage inputs or outputs have it",
            .fallback = "clashing+others",
            .choices = {"clashing", "others"},
        },
    .run = strip_names,
};
