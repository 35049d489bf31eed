/* A shader's hash changes with the next patch of the game. This looks for another selector that
 * holds for all the shaders that need the cure, and for no other shader of the run. */
#include "base/glob.h"
#include "cli/commands/bisect/bisect.h"
#include "ir/analysis/contents.h"

/* Limits on the OpStrings that count as file names: long ones are source code, and compilers put
 * the names first. */
enum { LONGEST_NAME = 200, MOST_NAMES = 16 };

/* Stages, a capability, an instruction, or stages and one of the other two. */
struct trait {
    uint32_t stages; /* 0 for any */
    enum { ANYTHING, CAPABILITY, INSTRUCTION } kind;
    uint32_t value;
    bool fits;
    struct trait *next;
};

struct wanted_shader {
    struct ir_contents contents;
    struct strings names; /* globs for its OpStrings; NULL where another shader has that one */
};

struct selection_search {
    struct arena *arena;
    struct wanted_shader *wanted;
    size_t wanted_count;
    struct trait *traits, **traits_end; /* the most durable first */
};

static bool has_trait(const struct ir_contents *contents, const struct trait *trait)
{
    if (trait->stages && !(contents->stages & trait->stages))
        return false;
    if (trait->kind == CAPABILITY)
        return ir_contents_has_capability(contents, trait->value);
    return trait->kind == ANYTHING || ir_contents_has_op(contents, (ir_op)trait->value);
}

static void offer(struct selection_search *search, struct trait trait)
{
    for (size_t i = 0; i < search->wanted_count; i++) {
        if (!has_trait(&search->wanted[i].contents, &trait))
            return;
    }
    trait.fits = true;
    *search->traits_end = cli_allocate(search->arena, 1, sizeof trait);
    **search->traits_end = trait;
    search->traits_end = &(*search->traits_end)->next;
}

/* Offers only the instructions that the trial's passes rewrite. Any other would tell the shaders
 * apart by coincidence. */
static void offer_triggers(struct selection_search *search, const struct trial *trial,
                           uint32_t stages)
{
    for (size_t i = 0; i < trial->names.count; i++) {
        int index = cli_find_pass(trial->names.items[i]);
        const char *value = strchr(trial->names.items[i], '=');
        const char *listed =
            index >= 0 && value && pass_takes_instructions(pass_registry[index]) ? value + 1 : NULL;

        for (struct pass_instruction item; pass_next_instruction(&listed, &item);)
            offer(search, (struct trait){stages, INSTRUCTION, item.op});
        for (unsigned k = 0; index >= 0 && k < PASS_TRIGGER_LIMIT; k++) {
            ir_op op = pass_registry[index]->triggers[k];

            if (op && op != IR_OP(EntryPoint) && op != IR_OP(MemoryModel) && op != IR_OP(TypeFloat))
                offer(search, (struct trait){stages, INSTRUCTION, op});
        }
    }
}

static void offer_traits(struct selection_search *search, const struct trial *trial,
                         uint32_t stages)
{
    offer_triggers(search, trial, stages);
    for (uint32_t capability = 0; capability < IR_CAPABILITY_LIMIT; capability++) {
        if (capability != SpvCapabilityShader && ir_capability_name(capability))
            offer(search, (struct trait){stages, CAPABILITY, capability});
    }
}

static bool is_plain_name(const char *string)
{
    for (const char *at = string; *at; at += text_character_length(at)) {
        if ((unsigned char)*at < ' ' || !text_character_length(at))
            return false;
    }
    return *string && strlen(string) <= LONGEST_NAME;
}

const char *selector_source_name(struct shader shader)
{
    struct ir_contents contents;
    const char *string;

    ir_contents_gather(&contents, shader.words, shader.size);
    do
        string = ir_contents_next_string(&contents.strings);
    while (string && !is_plain_name(string));
    return string;
}

static void add_wanted(struct selection_search *search, struct shader shader)
{
    struct wanted_shader *wanted = &search->wanted[search->wanted_count++];

    ir_contents_gather(&wanted->contents, shader.words, shader.size);
    struct ir_raw strings = wanted->contents.strings;
    for (const char *string;
         wanted->names.count < MOST_NAMES && (string = ir_contents_next_string(&strings));) {
        struct text glob = {.arena = search->arena};

        if (is_plain_name(string)) {
            glob_quote(&glob, string);
            strings_add(search->arena, &wanted->names, cli_string(&glob));
        }
    }
}

static void rule_out(struct selection_search *search, struct shader other)
{
    struct ir_contents contents;

    ir_contents_gather(&contents, other.words, other.size);
    for (struct trait *trait = search->traits; trait; trait = trait->next)
        trait->fits &= !has_trait(&contents, trait);
    for (size_t i = 0; i < search->wanted_count; i++) {
        const struct strings *names = &search->wanted[i].names;

        for (size_t k = 0; k < names->count; k++) {
            if (names->items[k] && ir_contents_has_string(&contents, names->items[k]))
                names->items[k] = NULL;
        }
    }
}

static struct match_keys keys_of_trait(struct arena *arena, const struct trait *trait)
{
    struct match_keys keys = {0};
    struct strings stages = {0};

    for (unsigned i = 0; i < IR_STAGE_COUNT; i++) {
        if (trait->stages >> i & 1)
            strings_add(arena, &stages, ir_stage_names[i]);
    }
    match_keys_add(&keys, MATCH_STAGE, stages);
    if (trait->kind == CAPABILITY)
        match_keys_add(&keys, MATCH_CAPABILITY,
                       strings_of(arena, ir_capability_name(trait->value)));
    if (trait->kind == INSTRUCTION)
        match_keys_add(&keys, MATCH_INSTRUCTION,
                       strings_of(arena, ir_op_name((ir_op)trait->value)));
    return keys;
}

static struct match_keys key_of_names(const struct selection_search *search)
{
    struct strings chosen = {0};

    for (size_t i = 0; i < search->wanted_count; i++) {
        const struct strings *names = &search->wanted[i].names;
        size_t k = 0;

        while (k < names->count && !names->items[k])
            k++;
        if (k == names->count)
            return (struct match_keys){0};
        strings_add_once(search->arena, &chosen, names->items[k]);
    }
    return (struct match_keys){{{MATCH_SOURCE, chosen}}, 1};
}

struct match_keys selector_for(const struct bisect *bisect, const struct trial *trial,
                               struct dumped_shaders seen)
{
    struct selection_search search = {
        bisect->arena,
        cli_allocate(bisect->arena, trial->shaders.count, sizeof(struct wanted_shader)),
        .traits_end = &search.traits};
    uint32_t stages = 0;

    for (size_t i = 0; i < seen.count; i++) {
        if (strings_has(trial->shaders, seen.items[i].hash_text)) {
            add_wanted(&search, dumped_shaders_read(bisect, &seen.items[i], bisect->arena));
            stages |= search.wanted[search.wanted_count - 1].contents.stages;
        }
    }
    if (!stages)
        return (struct match_keys){0};
    offer_traits(&search, trial, 0);
    offer(&search, (struct trait){stages});
    offer_traits(&search, trial, stages);

    for (size_t i = 0; i < seen.count; i++) {
        struct arena scratch = {0};

        if (!strings_has(trial->shaders, seen.items[i].hash_text))
            rule_out(&search, dumped_shaders_read(bisect, &seen.items[i], &scratch));
        arena_free(&scratch);
    }
    for (const struct trait *trait = search.traits; trait; trait = trait->next) {
        if (trait->fits)
            return keys_of_trait(bisect->arena, trait);
    }
    return key_of_names(&search);
}
