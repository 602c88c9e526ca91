import pytest
from steps import ZONE, instance, launch, new_volume, pick, refused, root_volume, volume

PERFORMANCE = "VolumeType", "Size", "Iops", "Throughput"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"Size": 1}, ("gp2", 1, 100, None)),
        ({"Size": 100}, ("gp2", 100, 300, None)),
        ({"Size": 16384}, ("gp2", 16384, 16000, None)),
        ({"VolumeType": "gp3", "Size": 1}, ("gp3", 1, 3000, 125)),
        ({"VolumeType": "gp3", "Size": 160, "Iops": 80000, "Throughput": 2000}, ("gp3", 160, 80000, 2000)),
        ({"VolumeType": "io2", "Size": 4, "Iops": 100}, ("io2", 4, 100, None)),
        ({"VolumeType": "st1", "Size": 125}, ("st1", 125, None, None)),
    ],
)
def test_each_type_has_its_performance(ec2, options, expected):
    assert pick(volume(ec2, new_volume(ec2, **options)), *PERFORMANCE) == expected


@pytest.mark.parametrize(
    ("kind", "least", "most"),
    [
        ("gp2", 1, 16384),
        ("gp3", 1, 65536),
        ("io1", 4, 16384),
        ("io2", 4, 65536),
        ("st1", 125, 16384),
        ("sc1", 125, 16384),
        ("standard", 1, 1024),
    ],
)
def test_each_type_has_its_sizes(ec2, kind, least, most):
    options = {"VolumeType": kind} | ({"Iops": 100} if kind.startswith("io") else {})
    for size in least, most:
        assert volume(ec2, new_volume(ec2, Size=size, **options))["Size"] == size
    for size in least - 1, most + 1:
        with refused("InvalidParameterValue"):
            new_volume(ec2, Size=size, **options)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"Iops": 100}, "InvalidParameterCombination"),
        ({"Throughput": 125}, "InvalidParameterCombination"),
        ({"VolumeType": "io1"}, "InvalidParameterCombination"),
        ({"VolumeType": "io1", "Size": 2000, "Iops": 64001}, "InvalidParameterValue"),
        ({"VolumeType": "gp3", "Iops": 5001}, "InvalidParameterValue"),
        ({"VolumeType": "gp3", "Throughput": 751}, "InvalidParameterValue"),
        ({"VolumeType": "gp9"}, "InvalidParameterValue"),
    ],
)
def test_impossible_performance_is_refused(ec2, options, code):
    with refused(code):
        new_volume(ec2, **options)


def test_a_volume_needs_a_size(ec2):
    with refused("MissingParameter"):
        ec2.create_volume(AvailabilityZone=ZONE)


def test_an_attachment_shows_on_both_sides_until_it_is_detached(ec2):
    web, made = launch(ec2), ec2.create_volume(AvailabilityZone=ZONE, Size=1)
    disk = made["VolumeId"]
    assert made["State"] == "creating"
    assert ec2.attach_volume(InstanceId=web, VolumeId=disk, Device="/dev/sdf")["State"] == "attaching"
    (attachment,) = volume(ec2, disk)["Attachments"]
    assert pick(attachment, "InstanceId", "State", "DeleteOnTermination") == (web, "attached", False)
    assert instance(ec2, web)["BlockDeviceMappings"][1]["Ebs"]["VolumeId"] == disk
    with refused("VolumeInUse"):
        ec2.delete_volume(VolumeId=disk)

    assert ec2.detach_volume(VolumeId=disk)["State"] == "detaching"
    assert pick(volume(ec2, disk), "State", "Attachments") == ("available", [])
    assert len(instance(ec2, web)["BlockDeviceMappings"]) == 1


def test_a_volume_attaches_only_in_its_zone(ec2):
    web = launch(ec2, Placement={"AvailabilityZone": "us-east-1b"})
    with refused("InvalidVolume.ZoneMismatch"):
        ec2.attach_volume(InstanceId=web, VolumeId=new_volume(ec2), Device="/dev/sdf")


def test_the_root_detaches_only_from_a_stopped_instance(ec2):
    web = launch(ec2)
    with refused("IncorrectState"):
        ec2.detach_volume(VolumeId=root_volume(ec2, web))
    ec2.stop_instances(InstanceIds=[web])
    ec2.detach_volume(VolumeId=root_volume(ec2, web))
    assert instance(ec2, web)["BlockDeviceMappings"] == []


def test_modify_keeps_what_is_omitted_and_never_shrinks(ec2):
    disk = new_volume(ec2)
    with refused("InvalidParameterValue"):
        ec2.modify_volume(VolumeId=disk, Size=9)
    for change, expected in [
        ({"Size": 100}, ("gp2", 100, 300, None)),
        ({"VolumeType": "gp3"}, ("gp3", 100, 3000, 125)),
        ({"Iops": 4000}, ("gp3", 100, 4000, 125)),
        ({"VolumeType": "io1"}, ("io1", 100, 3000, None)),
    ]:
        ec2.modify_volume(VolumeId=disk, **change)
        assert pick(volume(ec2, disk), *PERFORMANCE) == expected
    (latest,) = ec2.describe_volumes_modifications(VolumeIds=[disk])["VolumesModifications"]
    assert pick(latest, "ModificationState", "OriginalVolumeType", "TargetVolumeType") == (
        "completed",
        "gp3",
        "io1",
    )


def test_modifications_are_four_a_day(alone):
    ec2 = alone.client()
    disk = new_volume(ec2)
    for size in 11, 12, 13, 14:
        ec2.modify_volume(VolumeId=disk, Size=size)
    with refused("VolumeModificationRateExceeded"):
        ec2.modify_volume(VolumeId=disk, Size=20)
    alone.admin("clock", {"advance": 24 * 3600})
    assert ec2.modify_volume(VolumeId=disk, Size=20)["VolumeModification"]["TargetSize"] == 20
