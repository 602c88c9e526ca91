"""A running `driftrig serve --class`."""

import json

import steps
from emulator import Account, Server


class Classroom(Server):
    def __init__(self, binary, *flags):
        super().__init__(binary, "--json", *map(str, flags))
        lines = []
        for line in self.process.stdout:
            lines.append(line)
            if line == "}\n":
                break
        self.handouts = json.loads("".join(lines))
        self.teacher = Account(self, self.handouts["teacher"]["key"])
        self.students = [Account(self, handout["key"]) for handout in self.handouts["students"]]

    def push(self, *words):
        return self.teacher.admin("class/push", {"args": words})

    def roster(self):
        return self.teacher.admin("class")["students"]

    def statuses(self):
        return [student.get("push", {}).get("status") for student in self.roster()]


def launch(student, name="web"):
    return steps.launch(student.client(), InstanceType="t3.nano", **steps.tagged("instance", Name=name))


def by_hand(student, line):
    return student.admin("console", {"args": line.split()})
