#include "base/wildcard.h"

#include "base/text.h"
#include "tests/unit/unit.h"

static void a_star_is_any_run(UNUSED void **state)
{
    assert_true(wildcard_matches("*", "") && wildcard_matches("a*c*", "abbcc"));
    assert_false(wildcard_matches("a*c", "abcd"));
}

static void a_question_mark_is_zero_or_one_character(UNUSED void **state)
{
    assert_true(wildcard_matches("a?c", "ac") && wildcard_matches("a?c", "abc"));
    assert_true(wildcard_matches("a?c", "a語c"));
    assert_false(wildcard_matches("a?c", "abbc"));
}

static void a_backslash_escapes_and_nothing_else_is_special(UNUSED void **state)
{
    assert_true(wildcard_matches("\\*\\?\\\\", "*?\\") && wildcard_matches("[a].\\", "[a].\\"));
    assert_false(wildcard_matches("\\*", "a") || wildcard_matches("[a]", "a") || wildcard_matches("a", "A"));
}

static void a_pattern_that_defeats_backtracking_is_answered(UNUSED void **state)
{
    const char *zeros = text_printf("%0100d", 0);
    assert_false(wildcard_matches(text_printf("%s1", text_replace(zeros, "0", "*0")), zeros));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_star_is_any_run),
        cmocka_unit_test(a_question_mark_is_zero_or_one_character),
        cmocka_unit_test(a_backslash_escapes_and_nothing_else_is_special),
        cmocka_unit_test(a_pattern_that_defeats_backtracking_is_answered),
    };
    arena_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
