#include "audit/expose/survey.h"

#include "audit/expose/liveness.h"
#include "audit/reference/operations/operation.h"

enum {
    VALUES_FOR_FORM = 3,
    OBSERVED_LANES = 4,

    /* Other inputs are kept too while there are fewer than this, since a fault may depend on more
     * than the classes tell apart. */
    LEAST_INPUTS = 16,
};

/* A mask of classes has these for three operands and for the result. Then come the relations of the
 * first two operands, and the styles of textures. */
enum number_class { FAR_BELOW, BELOW_ZERO, ZERO, SMALL, MEDIUM, LARGE, NUMBER_CLASS_COUNT };
enum {
    RESULT_PLACE = 3,
    FIRST_RELATION = 4 * NUMBER_CLASS_COUNT,
    FIRST_TEXTURE_STYLE = FIRST_RELATION + 5
};

/* What a compiler may match on: an operation, its types, and where its operands come from. */
struct form {
    uint32_t key;
    uint32_t known;   /* the classes on which the device has got it right */
    uint32_t classes; /* those, and the ones that a value of the survey meets */
    uint32_t value_count;
};

struct surveyed {
    const struct step *step;
    struct form *form;
    uint32_t classes; /* in the current run */
    bool is_chosen;
};

static enum number_class class_of(double x, bool is_float)
{
    if (x <= 0)
        return x == 0 ? ZERO : x < (is_float ? -1 : -256) ? FAR_BELOW : BELOW_ZERO;
    return x < (is_float ? 1 : 256) ? SMALL : x <= (is_float ? 2 : 65535) ? MEDIUM : LARGE;
}

/* NaN for a scalar that is not known. */
static double number_of(const struct scalar *scalar, enum ir_scalar type)
{
    if (scalar->cause || (scalar->kind == SCALAR_BITS && scalar->bits.unknown))
        return NAN;
    if (scalar->kind == SCALAR_INTERVAL)
        return (scalar->low + scalar->high) / 2;
    return ir_is_float(type) ? real_of_scalar(scalar, ir_width(type)).high
                             : (double)sign_extend(scalar->bits.value, width_of(type));
}

/* --- Forms --- */

static uint64_t type_key(const struct type *type)
{
    const struct image_type *image = &type->image;

    return hash_mix(
        hash_mix(type->kind << 8 | type->scalar, MIN(type->count, OPERAND_SCALAR_LIMIT) << 16),
        (uint64_t)type->storage << 32 | image->dim << 16 | image->format << 8 |
            image->sampled << 2 | image->is_arrayed << 1 | image->is_multisampled);
}

static uint64_t constant_key(const struct executable *exe, const struct operand *operand)
{
    const struct scalar *scalars = &exe->constants.items[operand->slot];
    double x = operand->type->scalar ? number_of(scalars, operand->type->scalar) : 0;
    int exponent;
    bool is_splat =
        operand->type->count < 2 || scalar_same(scalars, scalars + operand->type->count - 1);
    bool is_power_of_two = isfinite(x) && frexp(fabs(x), &exponent) == 0.5;

    return (uint64_t)(x == 0) << 20 | (uint64_t)(x == 1) << 21 | (uint64_t)(x < 0) << 22 |
           (uint64_t)is_power_of_two << 23 | (uint64_t)is_splat << 24;
}

static bool has_computed_index(const struct executable *exe, const struct ir_inst *chain)
{
    for (uint32_t i = 1; chain->op == IR_OP(AccessChain) && i < chain->argument_count; i++) {
        if (ir_def(exe->module, chain->arguments[i])->parent)
            return true;
    }
    return false;
}

/* Where a move's operands come from would only multiply its forms. */
static uint32_t form_key(const struct executable *exe, const struct step *step)
{
    bool computes = !(step->operation->traits & ACCESSES);
    uint64_t key = hash_mix(hash_mix(step->inst->op, UINT64_MAX),
                            type_key(step->result.type) + step->is_relaxed);

    for (uint32_t i = 0; i < MIN(step->operand_count, computes ? 6u : 1u); i++) {
        const struct operand *operand = &step->operands[i];
        const struct ir_inst *source = ir_def(exe->module, step->literals[i]);
        const struct operation *operation =
            computes && source->parent ? operation_find(source->op) : NULL;

        key = hash_mix(key, type_key(operand->type));
        if (!operand->type->count)
            key = hash_mix(key, computes ? step->literals[i] : 0);
        else if (operand->is_constant && computes)
            key = hash_mix(key, constant_key(exe, operand));
        else
            key = hash_mix(key, operation && !(operation->traits & ACCESSES)
                                    ? source->op
                                    : has_computed_index(exe, source));
    }
    return (uint32_t)key;
}

struct beginning {
    struct harness *harness;
    const struct experience *experience;
    struct survey *survey;
};

static struct form *form_of(struct job *job, const struct beginning *beginning, struct map *forms,
                            const struct step *step)
{
    uint32_t key = form_key(beginning->harness->exe, step),
             place = key % COUNT_OF(beginning->experience->known);
    union map_value *form = map_at(job, forms, key);

    if (!form->pointer) {
        struct form made = {key, beginning->experience->known[place].form == key
                                     ? beginning->experience->known[place].classes
                                     : 0};

        made.classes = made.known;
        form->pointer = job_copy(job, &made, 1, sizeof made);
        VECTOR_PUSH(job, &beginning->survey->forms, form->pointer);
    }
    return form->pointer;
}

/* The log would have to convert a narrower number, and a fault of that is not the shader's. */
static bool can_expose(const struct type *type)
{
    return type->scalar == IR_BOOL || ir_width(type->scalar) >= 32;
}

static void begin(struct job *job, void *data)
{
    struct beginning *beginning = data;
    const struct executable *exe = beginning->harness->exe;
    const bool *is_live = liveness_of(exe, NULL);
    struct survey *survey = beginning->survey = JOB_NEW(job, struct survey);
    struct map forms = {0};

    for (uint32_t accesses = 0; accesses <= ACCESSES; accesses += ACCESSES) {
        for (uint32_t i = 1; i < exe->steps.count; i++) {
            const struct step *step = &exe->steps.items[i];

            if (is_live[i] && (step->operation->traits & ACCESSES) == accesses &&
                can_expose(step->result.type) && harness_can_probe(beginning->harness, step))
                VECTOR_PUSH(job, &survey->steps,
                            (struct surveyed){step, form_of(job, beginning, &forms, step)});
        }
    }
    survey->harness = beginning->harness;
    survey->uses = JOB_NEW_ARRAY(job, struct step_use, exe->steps.count);
    survey->by_step = JOB_NEW_ARRAY(job, struct surveyed *, exe->steps.count);
    VECTOR_FOR_EACH(struct surveyed, surveyed, &survey->steps)
        survey->by_step[surveyed->step->number] = surveyed;
}

struct survey *survey_begin(struct harness *harness, const struct experience *experience)
{
    struct beginning beginning = {harness, experience};

    return job_run(&harness->job, begin, &beginning) ? beginning.survey : NULL;
}

/* --- Classes --- */

static uint32_t class_bit(double x, enum ir_scalar type, uint32_t place)
{
    return isnan(x) ? 0
                    : UINT32_C(1) << (place * NUMBER_CLASS_COUNT + class_of(x, ir_is_float(type)));
}

static uint32_t operand_classes(const struct step *step, const struct lane *lane, uint32_t k)
{
    double x[RESULT_PLACE] = {NAN, NAN, NAN};
    uint32_t classes = 0;

    for (uint32_t i = 0; i < MIN(step->operand_count, RESULT_PLACE); i++) {
        const struct type *type = step->operands[i].type;

        if (type->scalar)
            x[i] = number_of(lane_operand(lane, step, i) + MIN(k, type->count - 1), type->scalar);
        classes |= class_bit(x[i], type->scalar, i);
    }
    if (!isnan(x[0]) && !isnan(x[1]))
        classes |=
            UINT32_C(1) << (FIRST_RELATION +
                            (x[0] == x[1] ? 0 : 1 + (x[0] < x[1]) + 2 * (fabs(x[0]) < fabs(x[1]))));
    return classes;
}

/* The log keeps a step's last turn, so only that counts. */
static void observe(void *data, const struct step *step, const struct lane *lane)
{
    struct survey *survey = data;
    struct surveyed *surveyed = survey->by_step[step->number];

    step_use_note(&survey->uses[step->number], step, lane);
    if (!surveyed || lane->index >= OBSERVED_LANES || lane->is_helper)
        return;
    if (!lane->index)
        surveyed->classes = 0;
    if (step->operation->traits & ACCESSES) {
        surveyed->classes |=
            class_bit(number_of(lane_result(lane, step), step->result.type->scalar),
                      step->result.type->scalar, RESULT_PLACE);
        return;
    }
    for (uint32_t k = 0; k < MIN(step->result.type->count, IR_COMPONENT_LIMIT); k++) {
        enum ir_scalar type = step->result.type->scalar;
        uint32_t result =
            class_bit(number_of(lane_result(lane, step) + k, type), type, RESULT_PLACE);

        if (result)
            surveyed->classes |= result | operand_classes(step, lane, k);
    }
}

struct observer survey_observer(struct survey *survey)
{
    return (struct observer){observe, true, survey};
}

static bool meets_new_class(struct survey *survey, struct surveyed *surveyed,
                            const struct input *input)
{
    struct form *form = surveyed->form;
    bool takes_image = surveyed->step->operands[0].type->kind >= TYPE_IMAGE;
    uint32_t classes = surveyed->classes;

    if (classes && takes_image)
        classes |= UINT32_C(1) << (FIRST_TEXTURE_STYLE + input->textures);
    if (!(classes & ~form->classes))
        return false;
    if (!surveyed->is_chosen) {
        if (form->value_count == VALUES_FOR_FORM || survey->value_count == SURVEY_VALUE_LIMIT)
            return false;
        surveyed->is_chosen = true;
        form->value_count++;
        survey->value_count++;
    }
    form->classes |= classes;
    return true;
}

void survey_learn(struct survey *survey, const struct input *input)
{
    bool has_room = input && survey->input_count < SURVEY_INPUT_LIMIT, is_needed = false;

    /* Those that are chosen already get the first turn, and then one for each form. */
    for (uint32_t round = 0; has_room && round < 3; round++) {
        VECTOR_FOR_EACH(struct surveyed, surveyed, &survey->steps) {
            if (round == 0 ? surveyed->is_chosen : round == 2 || !surveyed->form->value_count)
                is_needed |= meets_new_class(survey, surveyed, input);
        }
    }
    if (is_needed || (has_room && survey->value_count && survey->input_count < LEAST_INPUTS))
        survey->inputs[survey->input_count++] = *input;
    VECTOR_FOR_EACH(struct surveyed, surveyed, &survey->steps)
        surveyed->classes = 0;
}

static void list_values(struct job *job, void *data)
{
    struct survey *survey = data;
    const bool *is_live = liveness_of(survey->harness->exe, survey->uses);

    (void)job;
    VECTOR_FOR_EACH(const struct surveyed, surveyed, &survey->steps) {
        if (surveyed->is_chosen && is_live[surveyed->step->number])
            survey->values[survey->value_count++] = surveyed->step->inst->result;
        else if (surveyed->is_chosen)
            surveyed->form->classes = surveyed->form->known;
    }
}

void survey_end(struct survey *survey)
{
    bool has_values = survey->value_count;

    survey->value_count = 0;
    if (has_values)
        job_run(&survey->harness->job, list_values, survey);
}

void survey_conclude(const struct survey *survey, struct experience *experience)
{
    VECTOR_FOR_EACH(struct form *const, form, &survey->forms) {
        uint32_t place = (*form)->key % COUNT_OF(experience->known);

        experience->known[place].form = (*form)->key;
        experience->known[place].classes = (*form)->classes;
    }
}
