#include "audit/inputs/goals.h"

#include "audit/reference/operations/operation.h"
#include "base/float_bits.h"
#include "base/hash.h"

enum { BRANCH_TRIES = 24, COMPARISON_TRIES = 2 };

enum order { LESSER, EQUAL, GREATER, ORDER_COUNT };

/* One time that a step has run. A branch has only the first operand. */
struct witness {
    struct scalar operands[2];
    enum order order;
};

struct decision {
    const struct step *step;
    uint32_t first_goal, goal_count;

    /* In the current run. */
    struct witness seen;
    uint32_t times;

    /* From some run, with the cells behind its operands. */
    struct witness kept;
    struct input input;
    struct input_cell cells[2];
    uint32_t kept_times;
    uint64_t kept_steps;
    uint32_t kept_quality;
    bool was_lengthened;
};

struct goal {
    struct decision *decision;
    bool is_met, is_met_now;
    uint8_t tries;
};

struct goals {
    const struct executable *exe;
    struct decision **by_step;
    VECTOR(struct decision *) decisions;
    VECTOR(struct goal) all;
    uint32_t next; /* to pursue */
    uint64_t random;
};

static bool is_branch(const struct step *step)
{
    return !step->inst->result;
}

struct input_cell input_cell_behind(const struct run *run, const struct executable *exe,
                                    const struct scalar *value)
{
    const struct cell *cell = run_cell(run, scalar_source(value));

    if (!cell || !cell->is_input || cell->is_address)
        return (struct input_cell){0};

    /* A fragment sees what all three vertices give it. */
    const struct region *region = &run->regions[cell->region];
    bool is_varying = region->kind == REGION_VERTICES && exe->entry.stage == IR_STAGE_FRAGMENT;
    bool is_cast = ir_width(cell->cast_to) == cell->input_size * 8u &&
                   region->kind != REGION_VERTICES && !region->image.format;
    if (region->image.format == &texel_depth_format)
        return (struct input_cell){0};
    return (struct input_cell){is_varying ? cell->site : cell->key, cell->site, cell->initial,
                               is_cast ? cell->cast_to : cell->input_type};
}

/* --- Watching --- */

/* A branch has a goal for each operand, of which those that are no target count as met. */
static void add_decision(struct job *job, struct goals *goals, const struct step *step)
{
    struct decision *decision = JOB_NEW(job, struct decision);

    *decision = (struct decision){step, goals->all.count,
                                  is_branch(step) ? step->operand_count : ORDER_COUNT};
    for (uint32_t i = 0; i < decision->goal_count; i++) {
        bool is_target = is_branch(step) && step->operands[i].target;

        VECTOR_PUSH(job, &goals->all, (struct goal){decision, is_branch(step) && !is_target});
    }
    goals->by_step[step->number] = decision;
    VECTOR_PUSH(job, &goals->decisions, decision);
}

struct goals *goals_make(struct job *job, const struct executable *exe)
{
    struct goals *goals = JOB_NEW(job, struct goals);

    goals->exe = exe;
    goals->by_step = JOB_NEW_ARRAY(job, struct decision *, exe->steps.count);
    for (uint32_t i = 1; i < exe->steps.count; i++) {
        if (exe->steps.items[i].operation->traits & DECIDES)
            add_decision(job, goals, &exe->steps.items[i]);
    }
    return goals;
}

static bool is_signed_comparison(const struct step *step)
{
    ir_op op = step->inst->op;

    return op != IR_OP(ULessThan) && op != IR_OP(ULessThanEqual) && op != IR_OP(UGreaterThan) &&
           op != IR_OP(UGreaterThanEqual);
}

static struct real number_of(const struct step *step, const struct scalar *operand)
{
    unsigned width = step_width(step, 0);
    uint64_t bits;

    if (ir_is_float(step->operands[0].type->scalar))
        return real_of_scalar(operand, width);
    if (!scalar_decide(operand, width, &bits))
        return REAL_UNKNOWN;
    return real_exact(is_signed_comparison(step) ? (double)sign_extend(bits, width) : (double)bits);
}

static void observe(void *data, const struct step *step, const struct lane *lane)
{
    struct goals *goals = data;
    struct decision *decision = goals->by_step[step->number];
    struct goal *first = &goals->all.items[decision->first_goal];
    uint64_t random = hash_mix(goals->random + step->number, ++decision->times);
    uint32_t component = (uint32_t)(random >> 32) % MAX(step->operands[0].type->count, 1);
    struct witness witness = {{lane_operand(lane, step, 0)[component]}};

    if (is_branch(step)) {
        for (uint32_t i = 1; i < decision->goal_count; i++)
            first[i].is_met_now |= step->operands[i].target == lane->block;
    } else {
        witness.operands[1] = lane_operand(lane, step, 1)[component];

        struct real x = number_of(step, &witness.operands[0]),
                    y = number_of(step, &witness.operands[1]);
        witness.order = x.high < y.low ? LESSER : x.low > y.high ? GREATER : EQUAL;
        first[witness.order].is_met_now |=
            witness.order != EQUAL || (x.low == x.high && y.low == y.high);
    }
    if (random % decision->times == 0)
        decision->seen = witness;
}

struct observer goals_observer(struct goals *goals, uint64_t random)
{
    goals->random = random;
    return (struct observer){observe, .data = goals};
}

uint32_t goals_learn(struct goals *goals, const struct input *input, const struct run *run,
                     uint32_t quality)
{
    bool counts = quality >= QUALITY_COUNTS;
    uint32_t met = 0;

    VECTOR_FOR_EACH(struct goal, goal, &goals->all) {
        met += counts && goal->is_met_now && !goal->is_met;
        goal->is_met |= counts && goal->is_met_now;
        goal->is_met_now = false;
    }
    VECTOR_FOR_EACH(struct decision *const, item, &goals->decisions) {
        struct decision *decision = *item;

        if (decision->times && quality >= decision->kept_quality) {
            decision->kept = decision->seen;
            decision->input = *input;
            decision->kept_times = decision->times;
            decision->kept_steps = run->steps;
            decision->kept_quality = quality;
            for (uint32_t i = 0; i < 2; i++)
                decision->cells[i] =
                    input_cell_behind(run, goals->exe, &decision->seen.operands[i]);
        }
        decision->times = 0;
    }
    return met;
}

/* --- Changing an input --- */

static double cell_number(const struct input_cell *cell)
{
    unsigned width = width_of(cell->type);

    return ir_is_float(cell->type) ? float_from_bits(cell->bits, width)
                                   : (double)sign_extend(cell->bits, width);
}

static bool set_cell(struct job *job, const struct decision *decision,
                     const struct input_cell *cell, uint64_t bits, struct input *input)
{
    *input = input_with(job, decision->input, &(struct fixed_value){cell->key, bits}, 1);
    return true;
}

static bool set_number(struct job *job, const struct decision *decision,
                       const struct input_cell *cell, double number, struct input *input)
{
    double limit = cell->type == IR_F16 ? 2048 : 0x1p32;

    if (!(fabs(number) <= limit) || (number != 0 && fabs(number) < 0x1p-24))
        return false;
    return set_cell(job, decision, cell,
                    ir_is_float(cell->type) ? float_to_bits(number, ir_width(cell->type))
                                            : (uint64_t)(int64_t)round(number),
                    input);
}

static bool draw_again(struct job *job, const struct decision *decision,
                       const struct input_cell *cell, uint64_t random, struct input *input)
{
    struct input any = decision->input;

    any.floats = FLOATS_MIXED;
    any.integers = INTEGERS_MIXED;
    any.round = (uint32_t)random;
    return cell->type && set_cell(job, decision, cell, input_draw(&any, cell->type, random), input);
}

/* It guesses that the operand follows its cell, in one direction or the other. */
static bool move_operand(struct job *job, const struct decision *decision, uint32_t side,
                         double target, uint64_t random, struct input *input)
{
    const struct input_cell *cell = &decision->cells[side];
    const struct scalar *operand = &decision->kept.operands[side];
    struct real now = number_of(decision->step, operand);
    double change = target - (now.low + now.high) / 2;
    bool is_cell = operand->is_input || fabs(cell_number(cell) + change - target) < 0x1p-6;
    static const double gains[] = {1, 1, 4, -1, -4, 16};

    if (is_cell)
        return set_number(job, decision, cell, target, input);
    if (random % 4 == 1 && fabs(target) < fabs(now.low) / 2 && cell->bits)
        return set_number(job, decision, cell, 0, input);
    return (random % 4 &&
            set_number(job, decision, cell,
                       cell_number(cell) + change * gains[random / 4 % COUNT_OF(gains)], input)) ||
           draw_again(job, decision, cell, random, input);
}

static bool reorder(struct job *job, const struct decision *decision, enum order order,
                    uint64_t random, struct input *input)
{
    const struct scalar *operands = decision->kept.operands;
    uint32_t side =
        operands[0].is_input != operands[1].is_input ? operands[1].is_input : random >> 60 & 1;

    side = decision->cells[side].type ? side : !side;
    if (!decision->cells[side].type)
        return false;

    double other = number_of(decision->step, &operands[!side]).low;
    double gap = ir_is_float(decision->step->operands[0].type->scalar)
                     ? (other ? fabs(other) / 4 : 0.125)
                     : 1;
    return move_operand(job, decision, side, other + ((int)order - EQUAL) * (side ? -gap : gap),
                        random, input);
}

static bool redirect(const struct goals *goals, struct job *job, const struct decision *decision,
                     uint32_t target, uint64_t random, struct input *input)
{
    const struct step *step = decision->step;
    const struct decision *comparison = goals->by_step[decision->kept.operands[0].origin];

    if (step->inst->op == IR_OP(Switch) && target > 1 && decision->cells[0].type) {
        uint32_t literal = step->literals[target - (step_width(step, 0) > 32 ? 2 : 1)];

        return move_operand(job, decision, 0,
                            (double)sign_extend(literal, MIN(step_width(step, 0), 32)), random,
                            input);
    }
    if (comparison && !is_branch(comparison->step) && random >> 56 & 3) {
        /* Only equality needs to be aimed at. */
        ir_op op = comparison->step->inst->op;
        bool tests_equality = op == IR_OP(IEqual) || op == IR_OP(INotEqual) ||
                              (op >= IR_OP(FOrdEqual) && op <= IR_OP(FUnordNotEqual));
        enum order now = comparison->kept.order;
        enum order order = now == EQUAL     ? (random >> 59 & 1 ? LESSER : GREATER)
                           : tests_equality ? EQUAL
                                            : GREATER - now;

        return reorder(job, comparison, order, random, input);
    }
    return draw_again(job, decision, &decision->cells[0], random, input);
}

bool goals_pursue(struct goals *goals, struct job *job, uint64_t random, bool only_branches,
                  struct input *input)
{
    for (uint32_t left = goals->all.count; left; left--) {
        uint32_t index = goals->next++ % goals->all.count;
        struct goal *goal = &goals->all.items[index];
        struct decision *decision = goal->decision;
        bool branches = is_branch(decision->step);
        uint32_t which = index - decision->first_goal;

        if (goal->is_met || !decision->kept_times || (only_branches && !branches) ||
            goal->tries >= (branches ? BRANCH_TRIES : COMPARISON_TRIES))
            continue;

        /* An input that leads nowhere gives way to worse ones. */
        goal->tries++;
        decision->kept_quality -= goal->tries % 3 == 0 && decision->kept_quality > QUALITY_COUNTS;
        if (branches ? redirect(goals, job, decision, which, random, input)
                     : reorder(job, decision, which, random, input))
            return true;
    }
    return false;
}

bool goals_lengthen_loop(struct goals *goals, struct job *job, uint32_t turns, struct input *input)
{
    enum { STEP_LIMIT = 1 << 22 };
    uint32_t lanes = executable_lane_count(goals->exe);

    VECTOR_FOR_EACH(struct decision *const, item, &goals->decisions) {
        struct decision *decision = *item;
        uint32_t side = decision->kept.operands[1].is_input;
        uint32_t seen_turns = decision->kept_times / (lanes * MAX(decision->input.groups, 1));

        if (is_branch(decision->step) || decision->was_lengthened || seen_turns < 3 ||
            !ir_is_integer(decision->cells[side].type) || !decision->kept.operands[side].is_input ||
            decision->kept_steps / seen_turns * turns > STEP_LIMIT)
            continue;
        decision->was_lengthened = true;
        set_number(job, decision, &decision->cells[side], turns, input);
        input->step_limit = STEP_LIMIT;
        return true;
    }
    return false;
}
