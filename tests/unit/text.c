#include "base/text.h"

#include "tests/unit/unit.h"

#include <string.h>

static void clean_text_is_what_xml_can_carry(UNUSED void **state)
{
    assert_true(text_is_clean("日本\t\r\n", 9));
    assert_false(text_is_clean("a\0b", 3));
    const char *unclean[] = { "\x1b", "\xff", "\xc0\x80", "\xe6\x97", "\xed\xa0\x80", "\xef\xbf\xbe" };
    for (size_t i = 0; i < COUNT_OF(unclean); i++)
        assert_false(text_is_clean(unclean[i], strlen(unclean[i])));
}

static void printable_text_cannot_steer_a_terminal(UNUSED void **state)
{
    assert_string_equal(text_printable("語\n\x1b[2J\xc2\x9b\xff"), "語\\n\\u001b[2J\\u009b\\xff");
}

static void wide_characters_take_two_columns(UNUSED void **state)
{
    assert_int_equal(text_characters("a日本"), 3);
    assert_int_equal(text_width("a日本"), 5);
    assert_string_equal(text_clip("a日本", 5), "a日本");
    assert_string_equal(text_clip("a日本", 4), "a日…");
    assert_string_equal(text_clip("a日本", 3), "a…");
}

static void numbers_are_whole_and_within_bounds(UNUSED void **state)
{
    int64_t number;
    assert_true(text_to_int("-5", -5, 5, &number) && number == -5);
    FOR_EACH (text, ARRAY("", "-", "+1", " 1", "1x", "1.0", "-6", "9223372036854775808"))
        assert_false(text_to_int(str(text), -5, INT64_MAX, &number));
}

static void lines_keep_empty_ones_and_words_do_not(UNUSED void **state)
{
    assert_string_equal(text_join(text_lines("a\r\n\nb\n"), "|"), "a||b");
    assert_string_equal(text_join(text_split(" a, b ", ", "), "|"), "a|b");
    assert_true(text_among("stop", "stopped stop"));
    assert_false(text_among("stop", "stopped") || text_among("stopped", "stop"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clean_text_is_what_xml_can_carry),
        cmocka_unit_test(printable_text_cannot_steer_a_terminal),
        cmocka_unit_test(wide_characters_take_two_columns),
        cmocka_unit_test(numbers_are_whole_and_within_bounds),
        cmocka_unit_test(lines_keep_empty_ones_and_words_do_not),
    };
    arena_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
