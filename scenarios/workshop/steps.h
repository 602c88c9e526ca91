/* A script, cut into the steps that a learner takes one at a time. */
#pragma once

#include "scenarios/runner/script.h"

/* Narration, then at most one line that does something, then the expectations that follow it. */
struct step {
    const struct script_line *first, *end;
    const struct script_line *action; /* NULL if the step only narrates or checks */
};

/* Returns the number of steps, which live in the arena. */
size_t steps_cut(const struct script *script, struct step **steps);
bool step_is_plan(const struct step *step);
/* Whether its action is a console line that a click could stand in for. */
bool step_can_be_clicked(const struct step *step);
/* { narration, command?, kind: "plan", "console" or "other" }, which gives no result away. */
json_t *step_outline(const struct step *step);
