/* Taking values out of a rule file's tree, inside a job. Each function notes the line of the value
 * that it is given, so whatever then fails the job is reported there. */
#ifndef CONFIG_RULES_READER_H
#define CONFIG_RULES_READER_H

#include "base/json.h"
#include "base/names.h"
#include "config/rules/database.h"
#include "ir/grammar/op.h"

struct reader {
    struct job *job;
    struct database *database; /* has the ids that a rule may name, and takes the warnings */
    const char *file;
    const char *folder; /* absolute; paths in the file start from it */
    uint32_t line;
    const char *key; /* of the member that is being read */
};

_Noreturn void reader_fail(struct reader *r, const struct json *value, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* A likely mistake, which costs no rule. */
void reader_warn(struct reader *r, const struct json *value, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Fails with: "KEY" takes `wanted`, not what it has. */
_Noreturn void reader_fail_kind(struct reader *r, const struct json *value, const char *wanted);

/* Sets members[i] to the object's member with key i, or to NULL. Any other key fails, and so does a
 * key that is given twice. */
void reader_members(struct reader *r, const struct json *object, struct names keys,
                    const struct json **members);

/* A copy in the job's arena. The tree does not outlast the reading. */
char *reader_string(struct reader *r, const struct json *value);

/* The same for a string or a number. */
char *reader_word(struct reader *r, const struct json *value);

bool reader_bool(struct reader *r, const struct json *value);
const char *reader_path(struct reader *r, const struct json *value);
ir_op reader_instruction(struct reader *r, const struct json *value);
uint32_t reader_capability(struct reader *r, const struct json *value);

/* `text` is the value's own, or its key. */
uint64_t reader_hash(struct reader *r, const struct json *value, const char *text);

/* A list's items. A single value stands for a list of one, and NULL for none. */
#define READER_FOR_EACH(r, item, value)                                                            \
    for (const struct json *item = reader_first(r, value); item;                                   \
         item = item == (value) ? NULL : item->next)

const struct json *reader_first(struct reader *r, const struct json *value);
uint32_t reader_count(struct reader *r, const struct json *value);

/* --- The parts of a rule --- */

/* Returns false for {"id": ..., "enabled": ...}, which is no rule but switches one. A polyfill's
 * `wgsl_file` is not read yet. */
bool reader_rule(struct reader *r, const struct json *object, struct rule *rule);

/* `object` may be NULL. */
const struct match *reader_match(struct reader *r, const struct json *object);

void reader_hide_extension(struct reader *r, const struct json *value, struct rule *rule);

/* --- A pyroveil.json --- */

bool reader_is_pyroveil(const struct json *root);

/* A member that becomes a rule. */
struct pyroveil_part {
    const struct json *member;
    void (*read)(struct reader *r, const struct json *value, struct rule *rule);
};

typedef VECTOR(struct pyroveil_part) pyroveil_parts;

pyroveil_parts reader_pyroveil_head(struct reader *r, const struct json *root);

/* A `roundtrip_cache` is not listed yet. Each name in it takes a call of the second. */
void reader_pyroveil_rule(struct reader *r, struct pyroveil_part part, struct rule *rule);
void reader_pyroveil_cached_file(struct reader *r, const char *name, struct rule *rule);

#endif
