/* `plant`: the test driver's faults, without a driver. */
#include "tests/planted/dependence.h"
#include "tests/planted/faults.h"
#include "tests/planted/witness.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "usage: plant list                      each fault's name, family and instruction\n"
    "       plant find FAULT IN.spv...      the instructions that go wrong\n"
    "       plant apply FAULT IN.spv OUT    the same, and writes what the driver would compile\n"
    "       plant witness FAULT IN.spv...   the files in which an input is found to reach an "
    "output\n"
    "\n"
    "An instruction is a line of three fields: its result id, or 0 if it has none; 'live' if an\n"
    "output depends on it, or else 'dead'; and the file. Tabs separate the fields.";

struct shader {
    const char *path;
    struct code code;
    struct planted planted;
};

static void print_places(struct job *job, void *data)
{
    const struct shader *shader = data;
    struct ir_builder b = ir_builder_for(ir_lift(job, shader->code.words, shader->code.size));
    struct map dependence = dependence_of_outputs(&b);
    const struct planted *planted = &shader->planted;
    uint32_t place = 0, printed = 0;

    IR_FOR_EACH_IN(inst, b.module, IR_FUNCTIONS) {
        if (printed == planted->places.count || planted->places.items[printed] != place++)
            continue;
        printf("%u\t%s\t%s\n", inst->result, dependence_holds(&dependence, inst) ? "live" : "dead",
               shader->path);
        printed++;
    }
}

static struct shader plant_in(struct job *job, const char *name, const char *path)
{
    const struct fault *fault = fault_named(name);

    if (!fault)
        test_fail("there is no fault '%s'; `plant list` names them", name);
    struct os_file file = test_read_file(&job->arena, path);
    struct shader shader = {path, {(const void *)file.bytes, file.size}};
    if (!fault_plant(job, fault, shader.code, &shader.planted))
        test_fail("%s: %s", path, job->failure.message);
    return shader;
}

/* A fault of the compiler needs no input. */
static void print_if_witnessed(const char *name, const char *path)
{
    struct job job = {0};
    struct shader shader = plant_in(&job, name, path);

    if (shader.planted.places.count &&
        (fault_named(name)->symptom || witness_exists(shader.code, shader.planted.code)))
        puts(path);
    job_free(&job);
}

static void plant_in_file(const char *name, const char *path, const char *output)
{
    struct job job = {0};
    struct shader shader = plant_in(&job, name, path);

    if (shader.planted.places.count && !job_run(&job, print_places, &shader))
        test_fail("%s: %s", path, job.failure.message);

    int error =
        output ? os_write_file(output, shader.planted.code.words, shader.planted.code.size) : 0;
    if (error)
        test_fail("%s: %s", output, os_error_text(error));
    job_free(&job);
}

int main(int argc, char **argv)
{
    if (argc == 2 && !strcmp(argv[1], "list")) {
        for (size_t i = 0; i < fault_count; i++)
            printf("%s\t%s\t%s\n", faults[i].name, faults[i].family, ir_op_name(faults[i].op));
    } else if (argc >= 4 && !strcmp(argv[1], "find")) {
        for (int i = 3; i < argc; i++)
            plant_in_file(argv[2], argv[i], NULL);
    } else if (argc >= 4 && !strcmp(argv[1], "witness")) {
        for (int i = 3; i < argc; i++)
            print_if_witnessed(argv[2], argv[i]);
    } else if (argc == 5 && !strcmp(argv[1], "apply")) {
        plant_in_file(argv[2], argv[3], argv[4]);
    } else {
        test_fail("%s", usage);
    }
    return EXIT_SUCCESS;
}
