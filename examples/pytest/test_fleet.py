def states(ec2):
    return [i["State"]["Name"] for r in ec2.describe_instances()["Reservations"] for i in r["Instances"]]


def test_someone_stops_the_server(fleet, driftrig):
    driftrig("console", "stop", "web")
    assert states(fleet) == ["stopped"]


def test_the_next_test_has_it_running_again(fleet):
    assert states(fleet) == ["running"]


def test_a_reset_leaves_nothing(ec2):
    assert states(ec2) == []
