/* Debug information, in the core instructions that RenderDoc and the validation layer both read.
 * NonSemantic.Shader.DebugInfo.100 would need a device extension before Vulkan 1.3.
 *
 * Lines are only noted while the code is built, and become OpLine at the end. So the code is the
 * same with them and without. */
#include "wgsl/lower/lowering.h"

#include "ir/decorations.h"

enum {
    LONGEST_NAME = 1024,
    /* The bytes that fit OpSource, beside its four other words and a NUL. */
    LONGEST_PIECE = (IR_INSTRUCTION_WORD_LIMIT - 4) * 4 - 1,
};

struct position {
    uint32_t line, column;
};

struct debug_info {
    ir_id file;
    struct position *positions; /* by offset in the text */
    uint32_t offset;            /* of what is being lowered */
    struct map lines;           /* by an instruction's address: the position of the code below it */
    struct map named;           /* by id */
};

/* --- The source --- */

static bool continues_character(char byte)
{
    return ((uint8_t)byte & 0xC0) == 0x80;
}

/* The tools end a line only at a line feed, so a lone carriage return becomes one. */
static char *text_for_tools(struct lowering *l)
{
    uint32_t size = l->reporter.size;
    char *text = JOB_NEW_ARRAY(l->job, char, (size_t)size + 1);

    memcpy(text, l->reporter.text, size);
    for (uint32_t i = 0; i < size; i++) {
        if (text[i] == '\r' && text[i + 1] != '\n')
            text[i] = '\n';
    }
    return text;
}

static struct position *positions_in(struct job *job, const char *text, uint32_t size)
{
    struct position *positions = job_allocate(job, (size_t)size + 1, sizeof *positions);

    positions[0] = (struct position){1, 1};
    for (uint32_t i = 0; i < size; i++) {
        struct position at = positions[i];

        positions[i + 1] =
            text[i] == '\n' ? (struct position){at.line + 1, 1}
                            : (struct position){at.line, at.column + !continues_character(text[i])};
    }
    return positions;
}

/* The validation layer counts the lines of each piece by itself, so a piece ends with a line if it
 * can, and otherwise with a character. */
static uint32_t piece_size(const char *text, uint32_t size)
{
    if (size <= LONGEST_PIECE)
        return size;
    for (size = LONGEST_PIECE; size; size--) {
        if (text[size - 1] == '\n')
            return size;
    }
    for (size = LONGEST_PIECE; continues_character(text[size]);)
        size--;
    return size;
}

/* The language is Unknown. SPIRV-Tools 2023.1, and a validation layer of its age, refuse a module
 * with WGSL's number, and neither tool does anything with it. */
static void embed_source(struct lowering *l, const char *text, uint32_t left)
{
    struct ir_list head = IR_LIST(SpvSourceLanguageUnknown, 0, l->debug->file);

    for (ir_op op = IR_OP(Source); op == IR_OP(Source) || left; op = IR_OP(SourceContinued)) {
        uint32_t size = piece_size(text, left);
        uint32_t *words = JOB_NEW_ARRAY(l->job, uint32_t, size / 4 + 1);

        memcpy(words, text, size);
        ir_append(l->ir, op, 0, ir_join(l->ir, head, ir_list(words, size / 4 + 1)));
        head = IR_NONE;
        text += size;
        left -= size;
    }
}

void lower_begin_debug_info(struct lowering *l)
{
    const char *text = text_for_tools(l);

    l->debug = JOB_NEW(l->job, struct debug_info);
    l->debug->positions = positions_in(l->job, text, l->reporter.size);
    l->debug->file =
        ir_append(l->ir, IR_OP(String), 0, ir_literal_string(l->ir, l->reporter.path))->result;
    embed_source(l, text, l->reporter.size);
}

/* --- Names --- */

void lower_name(struct lowering *l, ir_id id, const char *name)
{
    if (strlen(name) <= LONGEST_NAME)
        ir_set_name(l->ir, id, name);
}

void lower_debug_name(struct lowering *l, ir_id id, const char *name)
{
    if (l->debug && !map_at(l->job, &l->debug->named, id)->number++)
        lower_name(l, id, name);
}

void lower_name_local(struct lowering *l, const struct wgsl_declaration *local, ir_id id)
{
    if (l->debug && ir_def(l->ir, id)->section == IR_FUNCTIONS)
        lower_debug_name(l, id, local->name->text);
}

static void name_member(struct lowering *l, ir_id structure, uint32_t index, const char *name)
{
    if (strlen(name) <= LONGEST_NAME)
        ir_append(l->ir, IR_OP(MemberName), 0,
                  ir_join(l->ir, IR_LIST(structure, index), ir_literal_string(l->ir, name)));
}

ir_id lower_named_struct(struct lowering *l, const struct wgsl_type *type, struct ir_list members)
{
    ir_id structure = ir_append(l->ir, IR_OP(TypeStruct), 0, members)->result;

    if (l->debug)
        lower_name(l, structure, wgsl_type_name(l->job, type));
    for (uint32_t i = 0; l->debug && i < type->count; i++)
        name_member(l, structure, i, type->members[i].name);
    return structure;
}

void lower_name_block(struct lowering *l, ir_id block, const struct wgsl_declaration *variable)
{
    if (!l->debug)
        return;
    lower_name(l, block, job_format(l->job, "%s_block", variable->name->text));
    name_member(l, block, 0, variable->name->text);
}

/* --- Lines --- */

uint32_t lower_move_line(struct lowering *l, uint32_t offset)
{
    struct debug_info *debug = l->debug;
    uint32_t former = debug->offset;

    debug->offset = offset;
    if (l->b.cursor)
        map_at(l->job, &debug->lines, (uintptr_t)l->b.cursor->previous)->pointer =
            &debug->positions[offset];
    return former;
}

/* Nothing may stand between a merge instruction and its branch, and passes expect to find phis and
 * variables right below their label. */
static bool takes_line(const struct ir_inst *inst)
{
    return inst->op != IR_OP(Label) && inst->op != IR_OP(Phi) && inst->op != IR_OP(Variable) &&
           inst->op != IR_OP(FunctionEnd) && !(ir_is_terminator(inst) && ir_merge_of(inst));
}

/* An OpLine holds only to the end of its block, so each block gets its own. */
void lower_end_debug_info(struct lowering *l)
{
    const struct position *wanted = NULL, *in_force = NULL;

    IR_FOR_EACH_IN(inst, l->ir, IR_FUNCTIONS) {
        const struct position *below = map_get(&l->debug->lines, (uintptr_t)inst).pointer;

        if (inst->op == IR_OP(Label))
            in_force = NULL;
        if (wanted && wanted != in_force && takes_line(inst)) {
            ir_insert(l->ir, inst, IR_OP(Line), 0, 0,
                      IR_LIST(l->debug->file, wanted->line, wanted->column));
            in_force = wanted;
        }
        wanted = inst->op == IR_OP(FunctionEnd) ? NULL : below ? below : wanted;
    }
}
