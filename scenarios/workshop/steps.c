#include "scenarios/workshop/steps.h"

#include "base/memory.h"
#include "base/text.h"

static bool is_command(const struct script_line *line, const char *name)
{
    return line && line->command && text_is(line->command->name, name);
}

static bool is_action(const struct script_line *line)
{
    return line->command && !script_line_is_expectation(line) &&
           !text_among(line->command->name, "let region");
}

size_t steps_cut(const struct script *script, struct step **steps)
{
    struct step *step = *steps = arena_zeroed((script->length + 1) * sizeof *step);
    bool has_begun = false;
    step->first = step->end = script->lines;
    for (size_t i = 0; i < script->length; i++) {
        const struct script_line *line = &script->lines[i];
        if (has_begun && (script_line_is_narration(line) || is_action(line))) {
            (++step)->first = line;
            has_begun = false;
        }
        step->end = line + 1;
        if (is_action(line))
            step->action = line;
        has_begun |= line->command && !is_command(line, "region");
    }
    return (size_t)(step - *steps) + 1;
}

bool step_is_plan(const struct step *step)
{
    return is_command(step->action, "terraform") && is(step->action->arguments, "[0]", "plan");
}

bool step_can_be_clicked(const struct step *step)
{
    json_t *options = json_object();
    return is_command(step->action, "console") && !step->action->must_fail &&
           script_take_options(step->action->arguments, "as on count", "before", options) &&
           !has(options, "on");
}

json_t *step_outline(const struct step *step)
{
    json_t *sentences = json_array();
    for (const struct script_line *line = step->first; line < step->end; line++)
        if (script_line_is_narration(line) || (line == step->action && *line->comment))
            push(sentences, text_trim(line->comment + 1));

    const char *kind = step_can_be_clicked(step) ? "console" : "other";
    return OBJECT("narration", text_join(sentences, " "), "command", step->action ? step->action->text : NULL,
                  "kind", step_is_plan(step) ? "plan" : kind);
}
