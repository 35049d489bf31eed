#include "base/glob.h"
#include "tests/unit.h"

TEST(globs_cover_the_whole_text)
{
    static const struct {
        const char *pattern, *text;
        bool expected;
    } cases[] = {
        {"game.exe", "GAME.Exe", true},
        {"game.exe", "game.exe2", false},
        {"game", "mygame", false},
        {"*-Shipping.exe", "M1-Win64-Shipping.exe", true},
        {"*a*b", "aabab", true},
        {"*a*b", "aaba", false},
        {"*", "", true},
        {"?", "", false},
        {"", "a", false},
        {"re?.exe", "re4.exe", true},
        {"??.exe", "原神.exe", true},
        {"a[*]", "a*", true},
        {"a[*]", "ab", false},
        {"Radeon [RX]", "Radeon [RX]", true},
        {"C:\\shaders\\*", "c:\\shaders\\sky.hlsl", true},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (glob_matches(cases[i].pattern, cases[i].text) != cases[i].expected)
            fail_msg("%s against %s", cases[i].pattern, cases[i].text);
    }
}

TEST(a_quoted_text_matches_itself_alone)
{
    struct arena arena = {0};
    struct text pattern = {.arena = &arena};

    glob_quote(&pattern, "what?[*]*");
    assert_true(glob_matches(pattern.bytes, "what?[*]*"));
    assert_false(glob_matches(pattern.bytes, "whats[*]*"));
    assert_false(glob_matches(pattern.bytes, "what?**"));
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(globs_cover_the_whole_text),
        cmocka_unit_test(a_quoted_text_matches_itself_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
