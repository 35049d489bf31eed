#ifndef MEND_CODE_H
#define MEND_CODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The most that is read from a shader's file. */
enum { CODE_FILE_LIMIT = 256 << 20 };

/* As os_error_text(), for a failure to read one. */
const char *code_file_error_text(int error);

/* A shader's bytes, as Vulkan's pCode and codeSize hold them. It does not own them. */
struct code {
    const uint32_t *words;
    size_t size; /* in bytes */
};

static inline bool code_equal(struct code a, struct code b)
{
    return a.size == b.size && (a.words == b.words || !memcmp(a.words, b.words, a.size));
}

struct arena;
struct ir_module;
struct job;

/* ir_lift() and ir_emit_into(), for a module in this form. */
struct ir_module *code_lift(struct job *job, struct code code);
struct code code_emit(struct ir_module *module, struct arena *arena);

/* The stages of its entry points, as a mask of enum ir_stage. It needs no job. */
uint32_t code_stages(struct code code);

#endif
