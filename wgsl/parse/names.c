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

static void grow(struct wgsl_lexer *lexer)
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

static struct wgsl_name *new_name(struct wgsl_lexer *lexer, const char *text, uint32_t length,
                                  uint32_t hash)
{
    struct wgsl_name *name = job_allocate(lexer->reporter->job, 1, sizeof *name + length + 1);

    *name = (struct wgsl_name){.hash = hash, .length = length};
    memcpy(name->text, text, length);
    name->text[length] = '\0';

    enum wgsl_word word = find_word(name);
    name->id = word ? word : WGSL_WORD_COUNT + lexer->name_count;
    lexer->name_count++;
    return name;
}

struct wgsl_name *wgsl_intern(struct wgsl_lexer *lexer, const char *text, uint32_t length,
                              uint32_t hash)
{
    if (lexer->name_count >= lexer->name_capacity / 2)
        grow(lexer);
    for (uint32_t slot = hash;; slot++) {
        struct wgsl_name **place = &lexer->names[slot & (lexer->name_capacity - 1)];
        struct wgsl_name *name = *place;

        if (!name)
            return *place = new_name(lexer, text, length, hash);
        if (name->hash == hash && name->length == length && !memcmp(name->text, text, length))
            return name;
    }
}
