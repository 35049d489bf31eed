/* reduce_corpus_test CACHE PREFIX N: reduces every Nth corpus module whose path starts with PREFIX,
 * keeping the float operation in its middle, and prints the sizes and the numbers of tests. */
#include "ir/analysis/calls.h"
#include "tests/audit/reduce/property.h"
#include "tests/corpus/modules.h"
#include "tests/planted/dependence.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>

enum { TEST_LIMIT = 300, CODE_LIMIT = 48 };

struct choice {
    struct code code;
    ir_id id;
};

static void choose(struct job *job, void *data)
{
    struct choice *choice = data;
    struct ir_builder b = ir_builder_for(ir_lift(job, choice->code.words, choice->code.size));
    struct map live = dependence_of_outputs(&b);
    ir_id_list ids = {0};

    IR_FOR_EACH_IN(inst, b.module, IR_FUNCTIONS) {
        if (ir_is_float_arithmetic(&b, inst) && dependence_holds(&live, inst))
            VECTOR_PUSH(job, &ids, inst->result);
    }
    choice->id = ids.count ? ids.items[ids.count / 2] : 0;
}

static bool reduces_well(struct code code, struct property property, bool names_culprit)
{
    struct reduction reduction = property_reduction(&property, code);
    struct arena arena = {0};

    reduction.culprit = names_culprit ? property.id : 0;
    reduction.test_limit = TEST_LIMIT;
    struct code reduced = reduce(&reduction, &arena);
    printf("\t%u in %u tests", count_code(reduced), property.tests);
    bool good =
        count_code(reduced) <= CODE_LIMIT && property_test(&property, reduced) == REDUCE_YES;
    arena_free(&arena);
    return good;
}

int main(int argc, char **argv)
{
    static struct corpus corpus;
    unsigned long stride = argc == 4 ? strtoul(argv[3], NULL, 10) : 0;
    unsigned seen = 0, reduced = 0, failures = 0;

    if (!stride)
        test_fail("usage: reduce_corpus_test CACHE PREFIX N");
    corpus_load(&corpus, argv[1]);
    puts("module\tinstructions\twith the culprit\tand an input\twith an input alone");
    for (const struct entry *entry = corpus.entries; entry->path; entry++) {
        struct choice choice = {entry->code};
        struct spirv_complaint why;
        struct job job = {0};

        if ((!corpus.is_generated && strncmp(entry->path, argv[2], strlen(argv[2])) != 0) ||
            seen++ % stride)
            continue;
        job_run(&job, choose, &choice);
        job_free(&job);
        struct property plain = {choice.id}, fed = {choice.id, .needs_input = true};
        if (!choice.id ||
            property_test(&(struct property){fed.id, true}, entry->code) != REDUCE_YES ||
            shadermend_spirv_tools.validate(entry->code, &why) != SPIRV_VALID)
            continue;

        printf("%s\t%u", entry->path, count_code(entry->code));
        failures += !reduces_well(entry->code, plain, true);
        failures += !reduces_well(entry->code, fed, true);
        failures += !reduces_well(entry->code, fed, false);
        putchar('\n');
        reduced++;
    }
    if (!reduced || failures)
        test_fail("%u reductions of %u modules fall short", failures, reduced);
    return EXIT_SUCCESS;
}
