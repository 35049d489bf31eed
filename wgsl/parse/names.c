/* Identifiers are interned, so that nothing compares strings after the lexer. */
#include "wgsl/parse/lexer.h"

enum { FIRST_CAPACITY = 256 };

static enum wgsl_word find_word(const struct wgsl_name *name)
{
    for (uint32_t slot = name->hash;; slot++) {
        enum wgsl_word word = wgsl_word_slots[slot % WGSL_WORD_SLOT_COUNT];
        if (!word || !strcmp(wgsl_word_text(word), name->text))
            return word;
    }
}

void wgsl_grow_names(struct wgsl_lexer *lexer)
{
    uint32_t capacity = MAX(lexer->name_capacity * 4, FIRST_CAPACITY);
    struct wgsl_name **names = JOB_NEW_ARRAY(lexer->reporter->job, struct wgsl_name *, capacity);

    for (uint32_t i = 0; i < lexer->name_capacity; i++) {
        if (!lexer->names[i])
            continue;
        uint32_t slot = lexer->names[i]->hash;
        while (names[slot & (capacity - 1)])
            slot++;
        names[slot & (capacity - 1)] = lexer->names[i];
    }
    lexer->names = names;
    lexer->name_capacity = capacity;
}

/* WGSL #keywords, #identifiers and #reserved-words. */
static uint32_t token_of(const struct wgsl_name *name)
{
    if (WGSL_WORD_IS(RESERVED, name->id) || (name->text[0] == '_' && name->text[1] == '_'))
        return WGSL_TOKEN_INVALID;
    if (name->text[0] == '_' && name->length == 1)
        return WGSL_TOKEN_UNDERSCORE;
    return name->id <= WGSL_LAST_KEYWORD ? name->id : WGSL_TOKEN_IDENTIFIER;
}

struct wgsl_name *wgsl_new_name(struct wgsl_lexer *lexer, struct wgsl_name **place,
                                const char *text, uint32_t length, uint32_t hash)
{
    struct wgsl_name *name = job_allocate(
        lexer->reporter->job, 1, MAX(sizeof *name, offsetof(struct wgsl_name, text) + length + 1));

    *name = (struct wgsl_name){.hash = hash, .length = length};
    memcpy(name->text, text, length);
    name->text[length] = '\0';

    enum wgsl_word word = find_word(name);
    name->id = word ? word : WGSL_WORD_COUNT + lexer->name_count;
    name->token = (uint8_t)token_of(name);
    *place = name;
    if (++lexer->name_count >= lexer->name_capacity / 2)
        wgsl_grow_names(lexer);
    return name;
}
