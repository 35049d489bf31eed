/* Finds the shader that draws a glitch, by painting or blanking halves.
 *
 * The glitch also goes with every shader that the picture passes through afterwards, and an answer
 * about the glitch alone cannot tell those from the one that draws it. So the shaders are searched
 * in the order of what they look like, and halving finds the first that the glitch goes with. */
#include "cli/commands/bisect/bisect.h"
#include "passes/shared/built_ins.h"

#include <stdlib.h>

enum { MOST_SUSPECTS = 3, MOST_TOGETHER = 3 };

enum group { GROUP_SURFACES, GROUP_SCREEN, GROUP_COMPUTE, GROUP_OTHER, GROUP_COUNT };

/* Each is searched in its own trials. */
static const char *const group_passes[GROUP_COUNT] = {"paint", "paint", "blank", "blank"};

/* A shader that filters a picture may as well draw a textured sprite. One whose paint hides the
 * glitch but whose blank does not may lie over it, or draw it in the colour behind. */
enum { DOUBT_BLACK = 1, DOUBT_FILTERS = 2, DOUBT_STAYS_WHEN_BLANK = 3, DOUBT_COPIES = 4 };

struct candidate {
    const struct dumped_shader *shader;
    struct shader code;
    enum group group;
    unsigned doubt;
    bool reads_images;
    size_t position; /* in the index of the latest run that has met it */
};

/* --- What a shader looks like --- */

static bool reads_images(const struct ir_module *module)
{
    static const ir_op reads[] = {IR_OP(ImageSampleImplicitLod), IR_OP(ImageSampleExplicitLod),
                                  IR_OP(ImageFetch), IR_OP(ImageGather), IR_OP(ImageRead)};
    bool holds = false;

    for (size_t i = 0; i < COUNT_OF(reads); i++)
        holds |= module->held[reads[i]];
    return holds;
}

/* A pass over the screen gets no more than coordinates: one varying, or pairs of floats. */
static bool gets_only_coordinates(struct ir_builder *b)
{
    unsigned varyings = 0, pairs = 0;

    IR_FOR_EACH_IN(inst, b->module, IR_GLOBALS) {
        if (inst->op == IR_OP(Variable) && ir_storage_of(b, inst->result) == SpvStorageClassInput &&
            built_in_of_variable(b, inst->result, NOT_BUILT_IN).variable) {
            varyings++;
            pairs += ir_components(b, ir_pointee(b, inst->result)) == 2;
        }
    }
    return varyings <= 1 || pairs == varyings;
}

static bool computes(const struct ir_builder *b)
{
    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        if (ir_is_float_arithmetic(b, inst))
            return true;
    }
    return false;
}

static void classify(struct job *job, void *data)
{
    struct candidate *candidate = data;
    bool has_colour;
    struct ir_builder b = ir_builder_for(
        cure_apply(job, (struct code){candidate->code.words, candidate->code.size},
                   (unsigned)pass_find("paint"), (struct pass_value){0}, &has_colour));

    candidate->reads_images = reads_images(b.module);
    if (has_colour && candidate->reads_images && gets_only_coordinates(&b)) {
        candidate->group = GROUP_SCREEN;
        candidate->doubt = computes(&b) ? DOUBT_FILTERS : DOUBT_COPIES;
    } else if (has_colour) {
        candidate->group = GROUP_SURFACES;
    } else if (ir_stages(b.module) & (IR_STAGE_COMPUTE | IR_STAGE_RAY_GENERATION)) {
        candidate->group = GROUP_COMPUTE;
        candidate->doubt = candidate->reads_images ? DOUBT_FILTERS : 0;
    }
}

/* A live program binds the shaders of a frame in their order, and so a blit last. Many also create
 * them so. */
static int likeliest_first(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;

    if (a->doubt != b->doubt)
        return a->doubt > b->doubt ? 1 : -1;
    if (a->reads_images != b->reads_images)
        return a->reads_images - b->reads_images;
    if (a->position != b->position)
        return a->position > b->position ? 1 : -1;
    return strcmp(a->shader->hash_text, b->shader->hash_text);
}

/* --- The search --- */

struct search {
    struct bisect *bisect;
    struct candidate *candidates;
    size_t count;

    struct suspect *suspects;
    unsigned suspect_count;
    enum group likeliest_group; /* that of the first suspect */
    bool has_checked_glitch;
    const struct run *cleared[GROUP_COUNT]; /* the run that has ruled out the rest of a group */
};

static void sort_as_in(struct search *search, size_t first, struct dumped_shaders seen)
{
    for (size_t i = first; i < search->count; i++) {
        struct candidate *candidate = &search->candidates[i];
        const struct dumped_shader *met = dumped_shaders_find(seen, candidate->shader->hash);

        candidate->position = met ? met->position : candidate->position;
    }
    qsort(search->candidates + first, search->count - first, sizeof *search->candidates,
          likeliest_first);
}

static void list_candidates(struct search *search, struct dumped_shaders seen)
{
    search->candidates =
        cli_allocate(search->bisect->arena, seen.count, sizeof *search->candidates);
    search->count = seen.count;
    for (size_t i = 0; i < seen.count; i++) {
        struct candidate *candidate = &search->candidates[i];
        struct job job = {0};

        *candidate = (struct candidate){
            &seen.items[i], dumped_shaders_read(search->bisect, &seen.items[i], &job.arena),
            GROUP_OTHER};
        job_run(&job, classify, candidate);
        job_free(&job);
    }
    sort_as_in(search, 0, seen);
}

/* The group's shaders from `first` on, as far as `among` has them. */
static struct trial trial_on(const struct search *search, enum group group, size_t first,
                             struct dumped_shaders among)
{
    struct arena *arena = search->bisect->arena;
    struct trial trial = {.names = strings_of(arena, group_passes[group])};

    for (size_t i = first; i < search->count; i++) {
        const struct dumped_shader *shader = search->candidates[i].shader;

        if (search->candidates[i].group == group &&
            (!among.count || dumped_shaders_find(among, shader->hash)))
            strings_add(arena, &trial.shaders, shader->hash_text);
    }
    return trial;
}

static void add_suspect(struct search *search, const struct candidate *candidate, unsigned doubt)
{
    struct suspect *suspect = cli_allocate(search->bisect->arena, 1, sizeof *suspect);
    struct suspect **place = &search->suspects;

    while (*place && (*place)->doubt <= doubt)
        place = &(*place)->next;
    *suspect = (struct suspect){candidate->shader, doubt, *place};
    if (place == &search->suspects)
        search->likeliest_group = candidate->group;
    *place = suspect;
    search->suspect_count++;
}

/* Asks afresh about the shaders that halving has found: good if the glitch goes when they are
 * blank, bad if it goes only when they are painted, and skip if the whole picture does. */
static enum answer check(struct search *search, const struct trial *found)
{
    struct bisect *bisect = search->bisect;
    struct trial blanked = {.names = strings_of(bisect->arena, "blank"), .shaders = found->shaders};

    if (!runs_succeed(bisect, found))
        return ANSWER_SKIP;
    if (!search->has_checked_glitch)
        runs_insist(bisect, &(struct trial){0});
    search->has_checked_glitch = true;

    const struct run *run = runs_try_again(bisect, &blanked);
    if (run_is(run, ANSWER_BAD) && !run_is(runs_try_again(bisect, found), ANSWER_GOOD))
        return ANSWER_SKIP;
    return run ? run->answer : ANSWER_SKIP;
}

/* For a shader whose blank leaves the glitch. That tells nothing if the glitch is black, as most
 * backgrounds are. Only such a glitch stays under black paint, which hides any other. */
static unsigned doubt_after_blank(struct bisect *bisect, const struct candidate *candidate,
                                  struct strings shaders)
{
    struct trial black = {.names = strings_of(bisect->arena, "paint-black"), .shaders = shaders};

    return run_is(runs_try(bisect, &black), ANSWER_BAD) ? MAX(candidate->doubt, DOUBT_BLACK)
                                                        : candidate->doubt + DOUBT_STAYS_WHEN_BLANK;
}

static bool is_sure(const struct search *search)
{
    return search->suspects && !search->suspects->doubt;
}

static bool is_done(const struct search *search)
{
    return search->bisect->stopped || search->suspect_count >= MOST_SUSPECTS || is_sure(search);
}

/* Looks at the group's shaders from `first` on. Returns where to go on, or the count. */
static size_t find_next(struct search *search, enum group group, size_t first)
{
    struct bisect *bisect = search->bisect;
    struct trial all = trial_on(search, group, first, (struct dumped_shaders){0});
    const struct run *run = all.shaders.count ? runs_try(bisect, &all) : NULL;

    if (!run_has_worked(run)) {
        search->cleared[group] = run;
        return search->count;
    }
    /* A live program lists only the shaders that it has bound under this trial. */
    struct dumped_shaders bound = dumped_shaders_of(bisect, run);
    sort_as_in(search, first, bound);
    struct trial found = trial_on(search, group, first, bound);

    /* A skip that had another cause than the whole picture misleads the halving once. */
    if (!bisect_narrow(bisect, &found, &found.shaders, MOST_TOGETHER) &&
        !(run_has_worked(runs_try_again(bisect, &all)) &&
          bisect_narrow(bisect, &found, &found.shaders, MOST_TOGETHER)))
        return search->count;

    enum answer answer = check(search, &found);
    for (size_t i = first; i < search->count; i++) {
        const struct candidate *candidate = &search->candidates[i];

        if (!strings_has(found.shaders, candidate->shader->hash_text))
            continue;
        if (answer != ANSWER_SKIP)
            add_suspect(search, candidate,
                        answer == ANSWER_BAD ? doubt_after_blank(bisect, candidate, found.shaders)
                                             : candidate->doubt);
        first = i + 1;
    }
    return first;
}

const struct suspect *bisect_which(struct bisect *bisect, struct dumped_shaders seen)
{
    struct search search = {bisect};

    list_candidates(&search, seen);
    for (enum group group = 0; group < GROUP_COUNT; group++) {
        /* Whatever a fragment shader draws also goes with its vertex shader. */
        if (group == GROUP_OTHER && search.suspects)
            break;
        for (size_t first = 0; first < search.count && !is_done(&search);)
            first = find_next(&search, group, first);
    }
    /* One wrong `bad` may have ruled out the likelier shader. */
    enum group end = is_sure(&search) ? search.likeliest_group : GROUP_COUNT;
    for (enum group group = 0; group < end; group++) {
        if (search.cleared[group])
            runs_try_again(bisect, search.cleared[group]->trial);
    }
    return bisect->stopped ? NULL : search.suspects;
}
