#include "base/cidr.h"

#include "tests/unit/unit.h"

static void host_bits_are_cleared(UNUSED void **state)
{
    assert_string_equal(cidr_text(cidr_parse("10.1.2.3/8")), "10.0.0.0/8");
    assert_string_equal(cidr_text(cidr_parse("10.1.2.3/0")), "0.0.0.0/0");
    assert_string_equal(cidr_text(cidr_parse("10.1.2.3/32")), "10.1.2.3/32");
    assert_string_equal(cidr_text(cidr_parse("2001:DB8:0:1ff::1/56")), "2001:db8:0:100::/56");
    assert_string_equal(cidr_text(cidr_parse("ffff::1/0")), "::/0");
}

static void a_malformed_block_holds_nothing(UNUSED void **state)
{
    FOR_EACH (text, ARRAY("", "/0", "10.0.0.0", "10.0.0/8", "10.0.0.256/8", "10.0.0.0/33", "10.0.0.0/-1",
                          "10.0.0.0/8 ", "::/129")) {
        assert_int_equal(cidr_parse(str(text)).width, 0);
        assert_false(cidr_overlaps(cidr_parse(str(text)), cidr_parse("0.0.0.0/0")));
    }
}

static void containment_has_a_direction_and_a_family(UNUSED void **state)
{
    struct cidr vpc = cidr_parse("10.0.0.0/16"), subnet = cidr_parse("10.0.255.0/24");
    assert_true(cidr_contains(vpc, subnet) && cidr_contains(vpc, vpc) && cidr_overlaps(subnet, vpc));
    assert_false(cidr_contains(subnet, vpc));
    assert_false(cidr_overlaps(vpc, cidr_parse_address("10.1.0.0")));
    assert_false(cidr_overlaps(vpc, cidr_parse("::/0")));
}

static void addresses_are_counted_from_the_first(UNUSED void **state)
{
    assert_string_equal(cidr_address(cidr_parse("10.0.0.0/16"), 257), "10.0.1.1");
    assert_int_equal(cidr_size(cidr_parse("10.0.0.0/28")), 16);
    assert_int_equal(cidr_size(cidr_parse("::/0")), UINT64_C(1) << 62);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(host_bits_are_cleared),
        cmocka_unit_test(a_malformed_block_holds_nothing),
        cmocka_unit_test(containment_has_a_direction_and_a_family),
        cmocka_unit_test(addresses_are_counted_from_the_first),
    };
    arena_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
