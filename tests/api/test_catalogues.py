import pytest
from emulator import Account, Server
from steps import IMAGE, launch, refused, where


def test_the_latest_image_parameter_names_an_image_that_a_search_finds(account, ec2):
    name = "/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64"
    latest = account.client("ssm").get_parameter(Name=name)["Parameter"]["Value"]
    found = ec2.describe_images(Owners=["amazon"], Filters=where("name", "al2023-ami-2023*-x86_64"))["Images"]
    assert [image["ImageId"] for image in found] == [latest]


def test_any_well_formed_image_exists_unless_the_server_is_strict(driftrig, ec2):
    assert ec2.describe_images(ImageIds=[IMAGE])["Images"][0]["State"] == "available"
    with Server(driftrig, "--strict") as strict, refused("InvalidAMIID.NotFound"):
        launch(Account(strict).client())


@pytest.mark.parametrize(
    ("name", "vcpus", "mib"), [("t2.micro", 1, 1024), ("c3.large", 2, 3840), ("m5.4xlarge", 16, 65536)]
)
def test_instance_types_have_their_real_sizes(ec2, name, vcpus, mib):
    (found,) = ec2.describe_instance_types(InstanceTypes=[name])["InstanceTypes"]
    assert (found["VCpuInfo"]["DefaultVCpus"], found["MemoryInfo"]["SizeInMiB"]) == (vcpus, mib)


def test_every_instance_type_is_one_that_aws_knows(ec2):
    listed = {
        t["InstanceType"]
        for t in ec2.get_paginator("describe_instance_types").paginate().search("InstanceTypes")
    }
    assert {"t3.micro"} < listed <= set(ec2.meta.service_model.shape_for("InstanceType").enum)
