#include "base/path.h"
#include "tests/unit.h"

TEST(a_path_comes_apart)
{
    static const struct {
        const char *path, *folder, *base_name, *stem;
    } cases[] = {
        {"a/b.c.spv", "a", "b.c.spv", "b.c"},
        {"b.spv", ".", "b.spv", "b"},
        {"/b", "/", "b", "b"},
        {"/a.d/b", "/a.d", "b", "b"},
        {"a/.hidden", "a", ".hidden", ".hidden"},
        {"a/", "a", "", ""},
        {"a\\b.spv", ".", "a\\b.spv", "a\\b"},
        {"", ".", "", ""},
    };
    struct arena arena = {0};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(path_folder(&arena, cases[i].path), cases[i].folder);
        assert_string_equal(path_base_name(cases[i].path), cases[i].base_name);
        assert_string_equal(path_stem(&arena, cases[i].path), cases[i].stem);
    }
    assert_string_equal(path_windows_base_name("Z:\\games/a\\game.exe"), "game.exe");
    assert_true(path_is_absolute("/a") && !path_is_absolute("a/b") && !path_is_absolute(""));
    assert_true(path_has_folder("./a") && !path_has_folder("a"));
    arena_free(&arena);
}

TEST(a_join_has_one_separator_or_fails)
{
    struct arena arena = {0}, full = {.cap = 1};

    assert_string_equal(path_join(&arena, "100%s", "%d.spv", 1), "100%s/1.spv");
    assert_string_equal(path_join(&arena, "/", "a"), "/a");
    assert_null(path_join(&arena, path_folder(&arena, NULL), "a"));
    assert_null(path_join(&full, "a", "b"));
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_comes_apart),
        cmocka_unit_test(a_join_has_one_separator_or_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
