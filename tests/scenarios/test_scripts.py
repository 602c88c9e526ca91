"""The script language and `run`'s options, with scripts that need no Terraform."""

import json
import xml.etree.ElementTree as ET

import pytest

VPC = """\
# A network.
call CreateVpc '{"CidrBlock": "10.0.0.0/16"}'
let vpc = reply Vpc.VpcId
"""
TAGGED = VPC + "console --as alice tag $vpc 'Team=データ 基盤'\nexpect cloud $vpc Tags.Team = 'データ 基盤'\n"


def test_a_false_expectation_fails_with_its_line_and_both_values(rig):
    output = rig.script(
        VPC + "expect cloud $vpc CidrBlock = 10.9.0.0/16\ncall DescribeVpcs\n", status=1
    ).stdout
    assert "test.drift:4: " in output
    assert "expected: 10.9.0.0/16\n  actual:   10.0.0.0/16" in output
    assert "DescribeVpcs" not in output


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("expect cloud $vpc CidrBlock != 10.9.0.0/16", 0),
        ("expect cloud $vpc CidrBlock != 10.0.0.0/16", 1),
        ("expect cloud $vpc NoSuchMember != anything", 1),
        ("expect cloud ${vpc} CidrBlock ~ 10.*/16  # a remark", 0),
        ("expect cloud $vpc CidrBlock ~ 11.*", 1),
        ("expect cloud $vpc CidrBlockAssociationSet.# = 1", 0),
        ("expect output 10.0.0.0/16", 0),
        ("expect output absent", 1),
        ("! expect output absent", 0),
        ("! call DescribeVpcs", 1),
        ("! console stop nobody", 0),
        ("console stop aws_instance.web", 1),
        ('! call DeleteVpc \'{"VpcId": "vpc-12345678"}\'\nexpect output InvalidVpcID.NotFound', 0),
        ("region eu-west-1\ncall DescribeAvailabilityZones\nexpect output eu-west-1a", 0),
        ('console tag $vpc a.b=\\$x$$y\nexpect cloud $vpc Tags["a.b"] ~ ?x?y', 0),
    ],
)
def test_line_passes_or_fails(rig, line, status):
    assert ("FAIL" if status else "PASS") in rig.script(VPC + line, status=status).stdout


def test_a_variable_stays_text_inside_json(rig):
    script = """\
console tag $vpc 'A=say "hi"'
let a = cloud $vpc Tags.A
call CreateTags '{"Resources": ["$vpc"], "Tags": [{"Key": "B", "Value": "$a"}]}'
expect cloud $vpc Tags.B = 'say "hi"'
"""
    assert "✓" in rig.script(VPC + script).stdout


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("terrafrom apply", "'terrafrom' is not a command"),
        ("expect nothing", "plan, state, cloud"),
        ("expect plan empty", "no plan yet"),
        ("expect plan add=some", "usage"),
        ("expect cloud $vpc CidrBlock == x", "not a comparison"),
        ("expect cloud $other CidrBlock = x", "$other is not set"),
        ("expect output 'open", "never closed"),
        ("console explode $vpc", "explode"),
        ("console stop", "stop"),
        ("call CreateVpc '{oops}'", "JSON"),
        ("cp main.tf ../main.tf", "outside the scratch copy"),
        ("rm /main.tf", "outside the scratch copy"),
        ("terraform -chdir=.. plan", "subcommand comes first"),
        ("region Tokyo", "not a region"),
        ("region\u3000us-east-1", "full-width space"),
    ],
)
def test_a_mistake_stops_everything_before_it_runs(rig, line, reason):
    result = rig.script(VPC + line, status=2)
    assert result.stderr.startswith("test.drift:4: ")
    assert reason in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize("line", ["call CreateTransitGateway", "! call CreateTransitGateway"])
def test_an_unimplemented_action_is_named(rig, line):
    output = rig.script(VPC + line, status=1).stdout
    assert "CreateTransitGateway" in output.split("test.drift:4: ")[1]


def test_crlf_a_bom_and_spaces_in_the_path_change_nothing(rig):
    plain = rig.script(TAGGED).stdout
    rig.write("my lab/a test.drift", b"\xef\xbb\xbf" + TAGGED.replace("\n", "\r\n").encode())
    assert rig.run("run", "my lab").stdout.replace("my lab/a test", "test") == plain


def test_the_seed_alone_decides_the_ids(rig):
    assert rig.script(VPC).stdout == rig.script(VPC).stdout != rig.script(VPC, "--seed", "7").stdout


def test_jobs_print_whole_lessons_and_junit_keeps_their_order(rig):
    rig.write("all/a.drift", TAGGED)
    rig.write("all/b.drift", VPC + "expect cloud $vpc State = '<gone> & \"lost\"'")
    rig.write("all/c.drift", TAGGED)
    output = rig.run("run", "-j", "2", "--junit", "out/report.xml", "all", status=1).stdout
    assert output.endswith("2 passed, 1 failed\n")

    suite = ET.parse(rig.folder / "out/report.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "1")
    assert [case.get("name") for case in suite] == ["all/a.drift", "all/b.drift", "all/c.drift"]
    assert '<gone> & "lost"' in suite[1].findtext("failure")
    assert all(case.findtext("system-out") in output for case in suite)


def test_json_reports_the_failing_line(rig):
    report = json.loads(rig.script(VPC + "expect output absent", "--json", status=1).stdout)
    assert (report["failed"], report["results"][0]["line"]) == (1, 4)


def test_step_waits_before_each_command(rig):
    assert rig.script(VPC, "--step").stderr.count("Enter") >= 1
    with rig.start("run", "--step", "test.drift") as process:
        while not process.stdout.readline().startswith("$ call"):
            assert process.poll() is None
        assert process.poll() is None
        assert "PASS" in process.communicate("\n\n")[0]


def test_new_copies_a_built_in_and_overwrites_nothing(rig):
    names = [scenario["name"] for scenario in json.loads(rig.run("list", "--json").stdout)]
    assert "adopt-by-import" in names
    rig.run("run", "--check", *names)
    rig.run("new", "adopt-by-import", "my copy")
    rig.run("run", "--check", "my copy")
    edited = rig.write("my copy/edits/empty.tf", "# mine")
    assert "already exists" in rig.run("new", "adopt-by-import", "my copy", status=1).stderr
    assert edited.read_text() == "# mine"
    assert "driftrig list" in rig.run("run", "no-such-thing", status=2).stderr


def test_without_terraform_it_says_what_to_install(rig):
    result = rig.run("run", "tag-edited", status=1, PATH="/nonexistent", DRIFTRIG_CACHE="/nonexistent")
    assert "install terraform or tofu" in result.stderr
