/* Prints, for each OpAtomicIAdd of a constant, that constant and whether its flow is uniform. */
#include "ir/analysis/uniformity.h"
#include "ir/preamble.h"

#include <stdio.h>

enum { WORD_LIMIT = 1 << 20 };

static uint32_t words[WORD_LIMIT];

static void show(struct job *job, void *size)
{
    struct ir_builder b = ir_builder_for(ir_lift(job, words, *(const size_t *)size));
    const struct ir_uniformity *uniformity =
        ir_analyze_uniformity(&b, ir_stages(b.module) & IR_STAGE_FRAGMENT ? IR_QUAD : IR_WORKGROUP);

    IR_FOR_EACH_IN(inst, b.module, IR_FUNCTIONS) {
        uint64_t mark;

        if (inst->op == IR_OP(AtomicIAdd) && ir_read_constant(&b, inst->arguments[3], 0, &mark))
            printf("%u %s\n", (unsigned)mark,
                   ir_is_in_uniform_flow(uniformity, inst)           ? "UNIFORM"
                   : ir_is_in_locally_uniform_flow(uniformity, inst) ? "LOCALLY_UNIFORM"
                                                                     : "DIVERGENT");
    }
}

int main(int count, char **arguments)
{
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    struct job job = {0};

    if (!file) {
        fputs("usage: show_uniformity SHADER.spv\n", stderr);
        return 2;
    }
    size_t size = fread(words, 1, sizeof words, file);
    fclose(file);

    bool is_shown = job_run(&job, show, &size);
    if (!is_shown)
        fprintf(stderr, "%s: %s\n", arguments[1], job.failure.message);
    job_free(&job);
    return !is_shown;
}
