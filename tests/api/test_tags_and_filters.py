import pytest
from steps import instances, launch, new_volume, new_vpc, pairs, refused, tagged, tags_of, where


def test_tags_overwrite_are_case_sensitive_and_may_have_no_value(ec2):
    vpc = new_vpc(ec2, **tagged("vpc", a="1"))
    ec2.create_tags(Resources=[vpc], Tags=[*pairs({"a": "2", "A": "3"}), {"Key": "bare"}])
    assert tags_of(ec2, vpc) == {"a": "2", "A": "3", "bare": ""}


def test_fifty_tags_fit_and_overwriting_adds_none(ec2):
    vpc = new_vpc(ec2, **tagged("vpc", **{f"k{n}": "" for n in range(50)}))
    ec2.create_tags(Resources=[vpc], Tags=pairs({"k0": "again"}))
    with refused("TagLimitExceeded"):
        ec2.create_tags(Resources=[vpc], Tags=pairs({"k50": ""}))


def test_lengths_are_counted_in_characters(ec2):
    longest = {"鍵" * 128: "値" * 256}
    assert tags_of(ec2, new_vpc(ec2, **tagged("vpc", **longest))) == longest


@pytest.mark.parametrize("bad", [{"k" * 129: ""}, {"k": "v" * 257}, {"aws:mine": ""}, {"": "v"}])
def test_a_bad_tag_undoes_the_creation(ec2, bad):
    with refused("InvalidParameterValue"):
        launch(ec2, **tagged("volume", **bad))
    assert instances(ec2) == []


@pytest.mark.parametrize(
    ("options", "left"),
    [
        ({"Tags": [{"Key": "full"}]}, {"empty"}),
        ({"Tags": pairs({"full": "x"})}, {"empty"}),
        ({"Tags": pairs({"full": "y"})}, {"empty", "full"}),
        ({"Tags": pairs({"full": "", "empty": ""})}, {"full"}),
        ({}, set()),
    ],
)
def test_delete_tags_tells_absent_from_empty(ec2, options, left):
    vpc = new_vpc(ec2, **tagged("vpc", full="x", empty=""))
    ec2.delete_tags(Resources=[vpc], **options)
    assert set(tags_of(ec2, vpc)) == left


def test_reserved_keys_cannot_be_deleted(ec2):
    with refused("InvalidParameterValue"):
        ec2.delete_tags(Resources=[new_vpc(ec2)], Tags=[{"Key": "aws:cloudformation:stack-name"}])


@pytest.mark.parametrize(("bad", "code"), [("junk", "InvalidID"), ("vol-00000000", "InvalidVolume.NotFound")])
def test_one_bad_resource_fails_the_batch(ec2, bad, code):
    vpc = new_vpc(ec2)
    with refused(code):
        ec2.create_tags(Resources=[vpc, bad], Tags=pairs({"a": "1"}))
    assert tags_of(ec2, vpc) == {}


def test_tagging_needs_a_resource(ec2):
    with refused("MissingParameter"):
        ec2.create_tags(Tags=pairs({"a": "1"}))


def names(ec2, filters):
    found = ec2.describe_volumes(Filters=filters)["Volumes"]
    return {t["Value"] for v in found for t in v["Tags"] if t["Key"] == "Name"}


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("web", {"web"}),
        ("web*", {"web", "web1", "web12", "web*", "web[1]"}),
        ("web?", {"web", "web1", "web*"}),
        (r"web\*", {"web*"}),
        ("web[1]", {"web[1]"}),
        ("w.b", set()),
    ],
)
def test_wildcards_follow_ec2_and_not_the_shell(ec2, pattern, expected):
    for name in "web", "Web", "web1", "web12", "web*", "web[1]":
        new_volume(ec2, **tagged("volume", Name=name))
    assert names(ec2, where("tag:Name", pattern)) == expected


def test_filters_are_anded_and_their_values_ored(ec2):
    new_volume(ec2, Size=1, **tagged("volume", Name="a", Team="data"))
    new_volume(ec2, Size=20, **tagged("volume", Name="b", Team="data"))
    new_volume(ec2, Size=21, **tagged("volume", Name="c"))
    assert names(ec2, where("size", "1", "21") + where("tag:Team", "data")) == {"a"}
    assert names(ec2, where("size", "2*")) == {"b", "c"}
    assert names(ec2, where("tag:Team", "a")) == set()
    assert names(ec2, where("tag-key", "Team") + where("tag-value", "b")) == {"b"}


def test_filters_follow_a_change(ec2):
    disk = new_volume(ec2, **tagged("volume", Name="old"))
    ec2.create_tags(Resources=[disk], Tags=pairs({"Name": "new"}))
    assert (names(ec2, where("tag:Name", "old")), names(ec2, where("tag:Name", "new"))) == (set(), {"new"})


@pytest.mark.parametrize(
    ("action", "name"),
    [("describe_vpcs", "size"), ("describe_volumes", "Size"), ("describe_instance_status", "tag:Name")],
)
def test_filter_names_belong_to_an_action(ec2, action, name):
    with refused("InvalidParameterValue"):
        getattr(ec2, action)(Filters=where(name, "x"))


@pytest.mark.parametrize("values", [["x"] * 201, ["x" * 256]])
def test_filter_values_are_limited(ec2, values):
    with refused("FilterLimitExceeded"):
        ec2.describe_vpcs(Filters=where("vpc-id", *values))
