/* From the buffer's records to text. */
#include "base/float_bits.h"
#include "base/text.h"
#include "mend/watch/buffer.h"
#include "mend/watch/slots.h"

#include "base/os.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* With the fewest digits that give the same float back, and a point in any locale. */
static void append_float(struct text *text, uint64_t bits, unsigned width)
{
    enum { FLOAT_DIGITS = 6, DOUBLE_DIGITS = 17 };
    static const char plain[] = "+-0123456789aefin";
    double value = float_from_bits(bits, width);
    char digits[48];

    for (int count = FLOAT_DIGITS; count <= DOUBLE_DIGITS; count++) {
        snprintf(digits, sizeof digits, "%.*g", count, value);
        if (float_to_bits(strtod(digits, NULL), width) == bits)
            break;
    }
    size_t whole = strspn(digits, plain);
    text_append(text, digits, whole);
    if (digits[whole])
        text_format(text, ".%s", digits + whole + strcspn(digits + whole, plain));
}

/* Each of these takes its words from the front of `*words`. */
static void append_scalar(struct text *text, enum ir_scalar scalar, const uint32_t **words)
{
    bool is_wide = watch_scalar_words(scalar) == 2;
    uint64_t bits = is_wide ? (uint64_t)(*words)[1] << 32 | (*words)[0] : (*words)[0];

    *words += watch_scalar_words(scalar);
    if (ir_is_float(scalar))
        append_float(text, bits & ir_all_bits(scalar), ir_width(scalar));
    else if (ir_is_signed(scalar))
        text_format(text, "%" PRId64, is_wide ? (int64_t)bits : (int32_t)bits);
    else
        text_format(text, "%" PRIu64, bits);
}

static void append_operand(struct text *text, struct watch_shape shape, const uint32_t **words)
{
    bool is_matrix = shape.columns > 1, is_vector = shape.rows > 1;

    text_format(text, "%s", is_matrix ? "(" : "");
    for (unsigned column = 0; column < shape.columns; column++) {
        text_format(text, "%s%s", column ? ", " : "", is_vector ? "(" : "");
        for (unsigned row = 0; row < shape.rows; row++) {
            text_format(text, "%s", row ? ", " : "");
            append_scalar(text, shape.scalar, words);
        }
        text_format(text, "%s", is_vector ? ")" : "");
    }
    text_format(text, "%s", is_matrix ? ")" : "");
}

static void append_finding(struct text *text, const struct watched_shader *shader,
                           const uint32_t *record)
{
    const struct watch_site *site = &shader->sites.list.items[watch_site_of(record[WATCH_FINDING])];
    const uint32_t *words = record + WATCH_OPERANDS;
    uint32_t count = watch_operand_count(site);

    text_format(text, "shader %016" PRIx64 ": NaN watch: %s %%%u", shader->hash,
                ir_op_name(site->op), site->id);
    if (shader->is_replaced)
        text_format(text, " of its replacement");
    if (site->file)
        text_format(text, " (%.200s:%u)", shader->sites.files.items + site->file, site->line);
    text_format(text, " makes %s from ",
                record[WATCH_FINDING] & WATCH_IS_NAN ? "a NaN" : "an infinity");
    for (uint32_t i = 0; i < count; i++) {
        text_format(text, "%s", !i ? "" : i + 1 < count ? ", " : " and ");
        append_operand(text, site->operands[i], &words);
    }
}

/* A program's stray store can reach the buffer too. */
static void append_record(struct text *text, const struct watch *watch, const uint32_t *record)
{
    const struct watched_shader *shader = record[WATCH_SLOT] < watch->shaders.count
                                              ? &watch->shaders.items[record[WATCH_SLOT]]
                                              : NULL;
    struct os_float_mode callers_mode;

    if (!shader || watch_site_of(record[WATCH_FINDING]) >= shader->sites.list.count) {
        text_format(text, "NaN watch: something else has written to its buffer");
        return;
    }
    os_float_mode_reset(&callers_mode);
    append_finding(text, shader, record);
    os_float_mode_restore(&callers_mode);
}

/* False until all of it has arrived. */
static bool copy_record(const atomic_uint *from, uint32_t *record)
{
    uint32_t set_bits = 0;

    for (unsigned i = 0; i < WATCH_RECORD_WORDS; i++) {
        record[i] = atomic_load_explicit(&from[i], memory_order_relaxed);
        for (uint32_t rest = i == WATCH_BIT_COUNT ? 0 : record[i]; rest; rest &= rest - 1)
            set_bits++;
    }
    return set_bits && set_bits == record[WATCH_BIT_COUNT];
}

/* One more than the limit stands for all that have found no room. */
static bool has_unread_record(const struct watch *watch)
{
    const struct watch_buffer *buffer = watch->target.mapped;
    uint32_t count = atomic_load_explicit(&buffer->record_count, memory_order_relaxed);

    return watch->records_read < MIN(count, WATCH_RECORD_LIMIT + 1);
}

static bool append_next_record(struct text *text, struct watch *watch)
{
    const struct watch_buffer *buffer = watch->target.mapped;
    uint32_t record[WATCH_RECORD_WORDS];

    if (!has_unread_record(watch))
        return false;
    if (watch->records_read == WATCH_RECORD_LIMIT)
        text_format(text, "NaN watch: %d shaders have reported, and there is no room for more",
                    WATCH_RECORD_LIMIT);
    else if (copy_record(buffer->records[watch->records_read], record))
        append_record(text, watch, record);
    else
        return false;
    watch->records_read += !text->failed;
    return !text->failed;
}

void watch_read(struct watch *watch, void (*take)(const void *context, const char *report),
                const void *context)
{
    for (bool found = has_unread_record(watch); found;) {
        struct arena arena = {0};
        struct text text = {.arena = &arena};

        os_lock_acquire(&watch->lock);
        found = append_next_record(&text, watch);
        os_lock_release(&watch->lock);
        if (found)
            take(context, text.bytes);
        arena_free(&arena);
    }
}
