#include "base/path.h"

#include "base/problem.h"
#include "tests/unit/unit.h"

#include <string.h>

static json_t *sample(void)
{
    return OBJECT("tags", OBJECT("a.b", "dotted"), "disks", ARRAY(OBJECT("size", 8), OBJECT("size", 20)),
                  "Tags", ARRAY(OBJECT("Key", "Team", "Value", "data")));
}

static void paths_resolve_in_each_notation(UNUSED void **state)
{
    assert_json(path_resolve(sample(), "tags[\"a.b\"]"), "dotted");
    assert_json(path_resolve(sample(), "disks[1].size"), "20");
    assert_json(path_resolve(sample(), "disks.1.size"), "20");
    assert_json(path_resolve(sample(), "disks.#"), "2");
    assert_json(path_resolve(sample(), "Tags.Team"), "data");
}

static void a_path_to_nowhere_says_what_is_there(UNUSED void **state)
{
    assert_null(path_resolve(sample(), "Tags.Owner"));
    assert_non_null(strstr(problem_text(), "has Team"));
    assert_null(path_resolve(sample(), "disks[2]"));
    assert_non_null(strstr(problem_text(), "a list of 2"));
}

static void malformed_paths_are_refused(UNUSED void **state)
{
    FOR_EACH (path, ARRAY(".a", "a.", "a..b", "a[", "a[]", "a[\"b]"))
        assert_null(path_parse(str(path)));
}

static void every_flattened_path_leads_back_to_its_value(UNUSED void **state)
{
    assert_int_equal(json_object_size(path_flatten(sample())), 5);
    FOR_EACH_MEMBER (path, value, path_flatten(sample()))
        assert_true(json_equal(path_resolve(sample(), path), value));
}

static void differences_leave_out_the_absent_side(UNUSED void **state)
{
    assert_true(
        json_equal(path_differences(OBJECT("a", 1, "b", 1, "same", 1), OBJECT("b", 2, "c", 2, "same", 1)),
                   ARRAY(OBJECT("path", "a", "from", 1), OBJECT("path", "b", "from", 1, "to", 2),
                         OBJECT("path", "c", "to", 2))));
}

static void handlers_read_and_write_through_paths(UNUSED void **state)
{
    json_t *value = sample();
    assert_json(collect(value, "disks[].size"), "[8,20]");
    assert_string_equal(get_str(value, "disks[7].nothing"), "");
    set(value, "new.inner", 1);
    assert_json(get(value, "new"), "{\"inner\":1}");
    unset(value, "new.inner");
    assert_false(has(value, "new"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_resolve_in_each_notation),
        cmocka_unit_test(a_path_to_nowhere_says_what_is_there),
        cmocka_unit_test(malformed_paths_are_refused),
        cmocka_unit_test(every_flattened_path_leads_back_to_its_value),
        cmocka_unit_test(differences_leave_out_the_absent_side),
        cmocka_unit_test(handlers_read_and_write_through_paths),
    };
    arena_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
