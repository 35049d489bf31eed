/* A generated table holds what the reader makes of the same file. Once the pointers have been
 * followed, the structures are compared as bytes, so a field that the generator forgets shows. */
#include "config/rules/database.h"
#include "config/rules/match.h"
#include "tests/unit.h"

static const struct rule every_key[] = {
#include "tests/config/every_key.inc"
};

/* Each take_ function compares two values, and then gives the first the second's pointers. */

static void take_string(const char **read, const char *table)
{
    assert_int_equal(!*read, !table);
    if (table)
        assert_string_equal(*read, table);
    *read = table;
}

static void take_place(struct place *read, struct place table)
{
    read->file = read->file ? DATABASE_BUILT_IN_NAME : NULL;
    take_string(&read->file, table.file);
}

#define TAKE_VECTOR(read, table, take_item)                                                        \
    do {                                                                                           \
        assert_int_equal((read).count, (table).count);                                             \
        for (uint32_t i = 0; i < (read).count; i++)                                                \
            take_item(&(read).items[i], (table).items[i]);                                         \
        (read).items = (table).items;                                                              \
        (read).capacity = (table).capacity;                                                        \
    } while (0)

static void take_choice(struct pass_choice *read, struct pass_choice table)
{
    assert_int_equal(read->index, table.index);
    assert_int_equal(read->value.number, table.value.number);
    take_string(&read->value.text, table.value.text);
}

static void take_polyfill(struct polyfill *read, struct polyfill table)
{
    take_string(&read->rule_id, table.rule_id);
    take_string(&read->source, table.source);
    take_place(&read->place, table.place);
    assert_int_equal(read->place.line, table.place.line);
    assert_int_equal(read->op, table.op);
    assert_int_equal(read->types, table.types);
    assert_int_equal(read->input, table.input);
    assert_int_equal(read->group_operation, table.group_operation);
    assert_int_equal(read->source_size, table.source_size);
}

static void assert_same_condition(const struct condition *read, const struct condition *table)
{
    assert_int_equal(read->key, table->key);
    assert_int_equal(read->limit, table->limit);
    assert_int_equal(read->count, table->count);
    for (uint32_t i = 0; i < read->count; i++) {
        struct alternative a = read->alternatives[i], b = table->alternatives[i];

        take_string(&a.text, b.text);
        assert_true(a.first == b.first && a.last == b.last && a.ignored == b.ignored);
        assert_memory_equal(&a.workgroup, &b.workgroup, sizeof a.workgroup);
        if (match_key_takes_versions(read->key))
            assert_memory_equal(&a.below, &b.below, sizeof a.below);
    }
}

static void assert_same_match(const struct match *read, const struct match *table)
{
    assert_int_equal(read->count, table->count);
    assert_int_equal(read->selector_count, table->selector_count);
    assert_int_equal(read->exception_count, table->exception_count);
    for (uint32_t i = 0; i < read->count; i++)
        assert_same_condition(&read->conditions[i], &table->conditions[i]);
    for (uint32_t i = 0; i < read->exception_count; i++)
        assert_same_match(&read->exceptions[i], &table->exceptions[i]);
}

static void assert_same_rule(const struct rule *original, const struct rule *table)
{
    struct rule read;

    memcpy(&read, original, sizeof read);
    take_string(&read.id, table->id);
    take_string(&read.why, table->why);
    take_string(&read.dump, table->dump);
    take_place(&read.place, table->place);
    take_place(&read.switched_at, table->switched_at);
    TAKE_VECTOR(read.links, table->links, take_string);
    TAKE_VECTOR(read.skip.rules, table->skip.rules, take_string);
    TAKE_VECTOR(read.hide_extensions, table->hide_extensions, take_string);
    TAKE_VECTOR(read.passes, table->passes, take_choice);
    TAKE_VECTOR(read.polyfills, table->polyfills, take_polyfill);
    assert_same_match(read.match, table->match);
    read.match = table->match;
    read.built_in = true;

    /* Assigning a structure may leave anything in its padding. */
    assert_int_equal(read.place.line, table->place.line);
    assert_int_equal(read.switched_at.line, table->switched_at.line);
    memcpy(&read.place, &table->place, sizeof read.place);
    memcpy(&read.switched_at, &table->switched_at, sizeof read.place);
    assert_memory_equal(&read, table, sizeof read);
}

static void assert_same_database(const char *path, struct database *table)
{
    struct database read = {0};

    assert_true(database_add_path(&read, path));
    assert_int_equal(read.problems.count, 0);
    assert_true(read.rules.count > 0);
    assert_int_equal(read.rules.count, table->rules.count);
    for (uint32_t i = 0; i < read.rules.count; i++) {
        assert_same_rule(read.rules.items[i], table->rules.items[i]);
        assert_ptr_equal(database_find(table, read.rules.items[i]->id), table->rules.items[i]);
    }
    assert_memory_equal(&read.consulted_features, &table->consulted_features,
                        sizeof read.consulted_features);
    database_free(&read);
    database_free(table);
}

TEST(the_built_in_rules_are_those_of_drivers_json)
{
    struct database table = {0};

    assert_true(database_add_built_in(&table));
    assert_same_database(SOURCE_FOLDER "/config/drivers.json", &table);
}

TEST(every_key_reaches_the_table)
{
    struct database table = {0};

    assert_true(database_add_table(&table, every_key, COUNT_OF(every_key)));
    assert_same_database(SOURCE_FOLDER "/tests/config/every_key.json", &table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_built_in_rules_are_those_of_drivers_json),
        cmocka_unit_test(every_key_reaches_the_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
