"""Every scenario of docs/catalogue.md, with real Terraform. The scripts hold the assertions."""

import re


def test_each_built_in_is_documented_and_the_catalogue_passes(rig, pytestconfig):
    def rows(page):
        text = (pytestconfig.rootpath / "docs" / page).read_text()
        return re.findall(r"^\| `([a-z-]+)` \|", text, re.MULTILINE)

    names = rows("catalogue.md")
    listed = re.findall(r"^([a-z-]+) ", rig.run("list").stdout, re.MULTILINE)
    assert set(listed) == {*names, *rows("experiments.md")}

    output = rig.run("run", "-j", "2", *names).stdout
    assert output.count("\nPASS ") >= len(names)
    assert "ignored parameter" not in output
