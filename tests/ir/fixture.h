/* Assembling a module, working on it inside a job, and judging the result. */
#ifndef TESTS_IR_FIXTURE_H
#define TESTS_IR_FIXTURE_H

#include "ir/module.h"
#include "tests/support/judge.h"
#include "tests/unit.h"

#define ENVIRONMENT "vulkan1.1"

#define COMPUTE_PREAMBLE                                                                           \
    "OpCapability Shader\n"                                                                        \
    "OpMemoryModel Logical GLSL450\n"                                                              \
    "OpEntryPoint GLCompute %1 \"main\"\n"                                                         \
    "OpExecutionMode %1 LocalSize 1 1 1\n"

struct fixture {
    struct job job;
    struct code code;
    void (*edit)(struct ir_module *module, void *data); /* may be NULL */
    void *data;
    struct ir_words result;
};

static inline void assemble(struct fixture *fixture, const char *text)
{
    const char *complaint = judge_assemble(&fixture->job.arena, ENVIRONMENT, text, &fixture->code);

    if (complaint)
        fail_msg("%s", complaint);
}

static inline void lift_edit_and_emit(struct job *job, void *data)
{
    struct fixture *fixture = data;
    struct ir_module *module = ir_lift(job, fixture->code.words, fixture->code.size);

    if (fixture->edit)
        fixture->edit(module, fixture->data);
    fixture->result = ir_emit(module);
}

static inline bool try_edit(struct fixture *fixture)
{
    return job_run(&fixture->job, lift_edit_and_emit, fixture);
}

/* Returns the result as text. */
static inline const char *edit_and_validate(struct fixture *fixture)
{
    const char *text;

    if (!try_edit(fixture))
        fail_msg("%s", fixture->job.failure.message);
    struct code result = {fixture->result.words, fixture->result.count * sizeof(uint32_t)};
    assert_null(judge_disassemble(&fixture->job.arena, result, &text));
    const char *complaint = judge_validate(&fixture->job.arena, ENVIRONMENT, "", result);
    if (complaint)
        fail_msg("%s\n%s", complaint, text);
    return text;
}

#endif
