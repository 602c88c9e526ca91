"""Snapshots, the clock, faults and triggered changes, as script lines."""


def test_terraform_retries_through_faults_and_loses_a_race(rig):
    rig.write(
        "main.tf",
        """
        variable "type" {
          default = "t3.micro"
        }

        resource "aws_instance" "web" {
          ami           = "ami-0c3fd0f5d33134a76"
          instance_type = var.type
        }
        """,
    )
    rig.script(
        """
        clock settle 1m
        fault throttle RunInstances
        fault lose-reply RunInstances
        fault not-found DescribeInstances --count 2
        terraform apply
        fault list
        expect output 'no faults'
        call DescribeInstances
        expect reply Reservations.# = 1
        snapshot save fixtures/applied.json

        console stop aws_instance.web
        expect cloud aws_instance.web State.Name = stopping
        clock advance 1m
        expect cloud aws_instance.web State.Name = stopped
        clock settle 0

        reset
        ! console start aws_instance.web
        snapshot restore fixtures/applied.json
        expect cloud aws_instance.web State.Name = running

        console --as alice --on StopInstances --before terminate aws_instance.web
        ! terraform apply -var type=t3.large
        expect output IncorrectInstanceState
        """
    )


def test_mistakes_are_found_before_anything_runs(rig):
    lines = [
        "clock advance soon",
        "fault throttle RunInstance",
        "fault throttle * --count",
        "console stop a --on",
    ]
    errors = rig.script("\n".join(lines), status=2).stderr
    assert all(f"test.drift:{number}: " in errors for number in (1, 2, 3, 4))
