#include "server/wire/decode.h"
#include "server/wire/encode.h"
#include "server/wire/form.h"
#include "tests/unit/unit.h"

#include <string.h>

static json_t *fields_of(const char *form)
{
    json_t *fields = json_object();
    return form_parse(fields, form, strlen(form)) ? fields : NULL;
}

/* The input as JSON text, or the code of its refusal. */
static const char *decoded(const char *action, const char *form)
{
    struct call call = { 0 };
    json_t *in =
        decode_form(&call, PROTOCOL_EC2, api_operation(api_named("ec2"), action)->input, fields_of(form));
    return in ? to_text(in) : call.error.code;
}

static const char *encoded(const char *action, const json_t *reply)
{
    struct buffer out = { 0 };
    const struct api *api = api_named("ec2");
    encoder_finish(encoder_new(&out, api, api_operation(api, action), "1"), reply);
    return buffer_finish(&out);
}

static void forms_are_unescaped_once(UNUSED void **state)
{
    assert_json(fields_of("a=YQ==&b=1+%2B%2541&c="), "{\"a\":\"YQ==\",\"b\":\"1 +%41\",\"c\":\"\"}");
    FOR_EACH (form, ARRAY("a=%", "a=%4", "a=%zz", "a=%00", "a=%ff", "%01=a"))
        assert_null(fields_of(str(form)));
}

static void lists_are_ordered_by_number(UNUSED void **state)
{
    assert_string_equal(decoded("StopInstances", "InstanceId.10=c&InstanceId.2=b&InstanceId.1=a"),
                        "{\"InstanceIds\":[\"a\",\"b\",\"c\"]}");
}

static void absent_and_empty_stay_apart(UNUSED void **state)
{
    assert_string_equal(decoded("DeleteTags", "ResourceId.1=r&Tag.1.Key=a&Tag.2.Key=b&Tag.2.Value="),
                        "{\"Resources\":[\"r\"],\"Tags\":[{\"Key\":\"a\"},{\"Key\":\"b\",\"Value\":\"\"}]}");
}

static void values_take_the_type_of_their_shape(UNUSED void **state)
{
    assert_string_equal(decoded("CreateVolume", "Size=8&Encrypted=true"), "{\"Encrypted\":true,\"Size\":8}");
    assert_string_equal(decoded("CreateVolume", "Size=2147483648"), "InvalidParameterValue");
    assert_string_equal(decoded("CreateVolume", "Colour=red"), "UnknownParameter");
    assert_string_equal(decoded("DeleteVolume", ""), "MissingParameter");
}

static void replies_use_wire_names_and_hold_only_what_the_shape_has(UNUSED void **state)
{
    json_t *volume = OBJECT("State", "in-use", "Tags", json_array(), "SnapshotId", "<&", "Secret", "hidden");
    const char *xml = encoded("DescribeVolumes", OBJECT("Volumes", ARRAY(volume)));
    FOR_EACH (part, ARRAY("<volumeSet><item>", "<status>in-use</status>", "<tagSet", "&lt;&amp;"))
        assert_non_null(strstr(xml, str(part)));
    assert_null(strstr(xml, "hidden"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forms_are_unescaped_once),
        cmocka_unit_test(lists_are_ordered_by_number),
        cmocka_unit_test(absent_and_empty_stay_apart),
        cmocka_unit_test(values_take_the_type_of_their_shape),
        cmocka_unit_test(replies_use_wire_names_and_hold_only_what_the_shape_has),
    };
    arena_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
