#include "base/timestamp.h"

#include "tests/unit/unit.h"

static void times_are_read_in_any_zone_and_written_in_utc(UNUSED void **state)
{
    int64_t time;
    FOR_EACH (text, ARRAY("2025-01-31", "2025-01-31T00:00:00.999Z", "2025-01-31T09:00:00+09:00")) {
        assert_true(timestamp_parse(str(text), &time));
        assert_string_equal(timestamp_text(time), "2025-01-31T00:00:00.000Z");
    }
    assert_string_equal(timestamp_text(LAST_TIMESTAMP), "9999-12-31T23:59:59.000Z");
}

static void what_is_no_time_is_refused(UNUSED void **state)
{
    int64_t time;
    FOR_EACH (text,
              ARRAY("", "today", "2025-13-01", "2025-02-30", "2025-01-31T25:00:00Z", "2025-01-31T00:00:00Zx"))
        assert_false(timestamp_parse(str(text), &time));
}

static void durations_add_their_parts(UNUSED void **state)
{
    int64_t seconds;
    assert_true(duration_parse("90", &seconds) && seconds == 90);
    assert_true(duration_parse("1d1h30m5s", &seconds) && seconds == DAY + HOUR + 30 * MINUTE + 5);
    FOR_EACH (text, ARRAY("", "h", "-1s", "1w", "1h30", "99999999d"))
        assert_false(duration_parse(str(text), &seconds));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_are_read_in_any_zone_and_written_in_utc),
        cmocka_unit_test(what_is_no_time_is_refused),
        cmocka_unit_test(durations_add_their_parts),
    };
    arena_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
