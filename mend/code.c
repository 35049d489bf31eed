#include "mend/code.h"

#include "base/os.h"
#include "ir/module.h"
#include "ir/raw.h"

const char *code_file_error_text(int error)
{
    _Static_assert(CODE_FILE_LIMIT == 256 << 20, "the message names the limit");
    return error == EFBIG ? "it is past the limit of 256 MiB" : os_error_text(error);
}

struct ir_module *code_lift(struct job *job, struct code code)
{
    return ir_lift(job, code.words, code.size);
}

struct code code_emit(struct ir_module *module, struct arena *arena)
{
    struct ir_words words = ir_emit_into(module, arena);

    return (struct code){words.words, words.count * sizeof *words.words};
}

uint32_t code_stages(struct code code)
{
    struct ir_raw raw = ir_raw_start(code.words, code.size);
    uint32_t stages = 0;

    for (struct ir_raw_entry entry; ir_raw_next_entry(&raw, &entry);)
        stages |= entry.stage;
    return stages;
}
