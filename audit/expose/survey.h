/* Which values of a shader are worth a look of their own.
 *
 * A made-up input seldom lets every value reach an output: most are clamped away or multiplied by
 * zero, where a game's data would let them through. So after the outputs, one more pipeline logs a
 * few values: for each form of instruction, those that meet a class of operands on which the device
 * has not been seen to get that form right. */
#ifndef AUDIT_EXPOSE_SURVEY_H
#define AUDIT_EXPOSE_SURVEY_H

#include "audit/harness/harness.h"
#include "audit/inputs/input.h"

/* What one device has got right so far. All zeros is nothing. Forms that share a place push each
 * other out, which only costs another look. */
struct experience {
    struct {
        uint32_t form, classes;
    } known[1 << 14];
};

enum { SURVEY_VALUE_LIMIT = 160, SURVEY_INPUT_LIMIT = 48 };

/* It lives in the harness's job, but for the inputs, which are their search's. */
struct survey {
    ir_id values[SURVEY_VALUE_LIMIT];
    uint32_t value_count;
    struct input inputs[SURVEY_INPUT_LIMIT];
    uint32_t input_count;

    struct harness *harness;
    struct step_use *uses;         /* by step */
    VECTOR(struct surveyed) steps; /* the computing ones first */
    struct surveyed **by_step;
    VECTOR(struct form *) forms;
};

/* NULL if memory runs out. */
struct survey *survey_begin(struct harness *harness, const struct experience *experience);

struct observer survey_observer(struct survey *survey);

/* After each run that it has observed. `input` is NULL for one that must not go to the device. */
void survey_learn(struct survey *survey, const struct input *input);

/* After the last run. It drops the values that constants keep from every output. */
void survey_end(struct survey *survey);

/* Once the device has got all of the survey's values right, on all of its inputs. */
void survey_conclude(const struct survey *survey, struct experience *experience);

#endif
