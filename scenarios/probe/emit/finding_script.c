#include "scenarios/probe/emit/finding_script.h"

#include "base/buffer.h"
#include "base/text.h"
#include "base/words.h"
#include "scenarios/probe/formats/wording.h"
#include "scenarios/terraform/excerpt.h"

#include <string.h>

struct draft {
    struct buffer text;
    const struct script_context *context;
    const struct finding *finding;
    const char *resource; /* quoted */
};

#define add_line(draft, format, ...) buffer_printf(&(draft)->text, format "\n" __VA_OPT__(, ) __VA_ARGS__)

static void add_terraform(struct draft *draft, const char *command)
{
    buffer_add_text(&draft->text, command);
    FOR_EACH (variable, draft->context->variables)
        buffer_printf(&draft->text, " %s", words_quote_for_script(str(variable)));
    buffer_add_char(&draft->text, '\n');
}

const char *finding_script_command(const struct report *report, const struct probe_settings *settings)
{
    json_t *words = ARRAY("driftrig", "run");
    if (!coverage_is_all_real(&report->coverage) || has(settings->replay_options, ""))
        push(words, "--stand-ins");
    FOR_EACH (word, settings->replay_options)
        push(words, words_quote(str(word)));
    if (report->versions.pins_were_waived)
        push(words, "--ignore-pins");
    return text_printable(text_join(words, " "));
}

static void add_setup(struct draft *draft)
{
    const struct script_context *context = draft->context;
    if (context->settings->account)
        add_line(draft, "account %s", context->settings->account);
    add_line(draft, "region %s", words_quote_for_script(context->report->region));
    if (context->snapshot)
        add_line(draft, "snapshot restore %s", context->snapshot);
    add_terraform(draft, "terraform apply");
}

static struct draft begin(const struct script_context *context, const struct finding *finding,
                          const char *title)
{
    struct draft draft = { .context = context, .finding = finding };
    draft.resource = words_quote_for_script(finding->trial.resource);
    add_line(&draft, "# %s", text_printable(title));
    if (finding->cure)
        add_line(&draft, "# %s", finding->cure);
    if (has(finding->rests_on, ""))
        add_line(&draft, "# It rests on %s.", text_printable(text_join(finding->rests_on, ", ")));
    FOR_EACH (name, context->withheld)
        add_line(&draft, "# Set TF_VAR_%s before running this.", text_printable(str(name)));
    const char *command = finding_script_command(context->report, context->settings);
    if (strstr(command, " --"))
        add_line(&draft, "# Run this with `%s`.", command);
    if (!context->settings->is_twin)
        add_setup(&draft);
    add_terraform(&draft, "terraform refresh");
    add_terraform(&draft, "terraform plan");
    return draft;
}

/* `expect plan` knows nothing of outputs, or of what only a refresh changes. */
static void expect_action(struct draft *draft, const char *resource, enum plan_action action)
{
    if (plan_action_writes(action) && !text_starts(resource, "output."))
        add_line(draft, "expect plan %s %s", words_quote_for_script(resource), plan_action_name(action));
}

static void expect_actions(struct draft *draft)
{
    expect_action(draft, draft->finding->trial.resource, draft->finding->action);
    FOR_EACH_IN (other, draft->finding->dragged)
        expect_action(draft, other->resource, other->action);
}

static bool is_unsettled(const struct report *report, const char *resource)
{
    FOR_EACH_IN (finding, report->unsettled)
        if (text_is(finding->trial.resource, resource))
            return true;
    return false;
}

/* Expects the plan to be as it was before anything was touched. */
static void expect_rest(struct draft *draft)
{
    const struct report *report = draft->context->report;
    if (!report->unsettled.length)
        add_line(draft, "expect plan empty");
    else if (!is_unsettled(report, draft->finding->trial.resource))
        add_line(draft, "expect plan %s no-op", draft->resource);
    FOR_EACH_IN (finding, report->unsettled)
        expect_action(draft, finding->trial.resource, finding->action);
}

/* IDs differ with the seed, and equal resources may swap theirs between runs, so a script looks them up. */
static const char *spell_operand(struct draft *draft, const char *word)
{
    const json_t *own = state_find(draft->context->state, draft->finding->trial.resource);
    if (is(own, "id", word) || is(own, "arn", word) ||
        text_ends(get_str(own, "arn"), text_printf(":%s", word)))
        return draft->resource;
    FOR_EACH_MEMBER (name, value, own) {
        if (text_ends(name, "_id") && is(value, "", word)) {
            add_line(draft, "let %s = state %s %s", name, draft->resource, name);
            return text_printf("$%s", name);
        }
    }
    FOR_EACH_IN (other, state_sorted(draft->context->state))
        if (!other->is_data && strchr(word, '-') && is(other->attributes, "id", word))
            return words_quote_for_script(other->address);
    return words_quote_for_script(word);
}

static void add_change(struct draft *draft)
{
    add_line(draft, "\n# %s",
             draft->finding->trial.is_by_aws ? "AWS does this by itself."
                                             : "Someone makes the change by hand.");
    FOR_EACH (command, draft->finding->trial.commands) {
        json_t *words = json_array();
        FOR_EACH (word, command)
            push(words, has(words, "") ? spell_operand(draft, str(word)) : str(word));
        add_line(draft, "console %s", text_join(words, " "));
    }
}

/* ---- What follows the change, by verdict ---- */

static void expect_failure(struct draft *draft, const char *command)
{
    const char *code = excerpt_refusal(draft->finding->reason);
    add_terraform(draft, text_printf("! %s", command));
    code = code ? code : "Error";
    add_line(draft, "expect output %s", words_quote_for_script(text_slice(code, strcspn(code, ": \n"))));
}

static void expect_stuck(struct draft *draft)
{
    const struct finding *result = draft->finding;
    if (result->stage == STAGE_PLAN) {
        expect_failure(draft, "terraform plan");
        return;
    }
    if (*result->diff) {
        add_terraform(draft, "terraform plan");
        expect_actions(draft);
    }
    if (result->stage == STAGE_TIMEOUT) {
        add_line(draft, "\n# The next step would go on for minutes, so it is left out.");
    } else if (result->stage == STAGE_APPLY) {
        expect_failure(draft, "terraform apply");
    } else {
        add_terraform(draft, "terraform apply");
        add_line(draft, "\n# The repair did not bring the plan to rest.");
        add_terraform(draft, "! terraform plan -detailed-exitcode");
    }
}

static void expect_repaired(struct draft *draft)
{
    add_terraform(draft, "terraform plan");
    expect_actions(draft);
    add_line(draft, "\n# One apply repairs it.");
    add_terraform(draft, "terraform apply");
    add_terraform(draft, "terraform plan");
    /* That apply has also taken on the drift that a twin began with. */
    const struct report *report = draft->context->report;
    if (!report->is_of_twin || !report->unsettled.length)
        expect_rest(draft);
    else if (!is_unsettled(report, draft->finding->trial.resource))
        add_line(draft, "expect plan %s no-op", draft->resource);
}

static void expect_absorbed(struct draft *draft)
{
    const struct finding *result = draft->finding;
    add_terraform(draft, "terraform plan");
    bool drags_output = result->dragged.length && text_starts(result->dragged.items[0].resource, "output.");
    if (drags_output || strstr(result->diff, "Changes to Outputs"))
        add_line(draft, "expect output 'Changes to Outputs'");
    else
        expect_rest(draft);
    if (!has(result->attributes, ""))
        return;

    const char *holder =
        result->differences.length ? result->differences.items[0].resource : result->trial.resource;
    const char *value = text_printf("state %s %s", words_quote_for_script(holder),
                                    words_quote_for_script(get_str(result->attributes, "[0]")));
    add_line(draft, "\n# Yet the next apply writes the change into the state.");
    add_line(draft, "let before = %s", value);
    add_terraform(draft, "terraform apply");
    add_line(draft, "expect %s != $before", value);
}

static void expect_unseen(struct draft *draft)
{
    add_terraform(draft, "terraform plan");
    expect_rest(draft);
    if (draft->context->report->unsettled.length)
        return;
    add_line(draft, "\n# Nor has a refresh anything to write into the state.");
    add_terraform(draft, "terraform plan -refresh-only");
    add_line(draft, "expect output 'No changes.'");
}

static const char *script_of_result(const struct script_context *context, const struct finding *result)
{
    struct draft draft = begin(context, result, wording_title(result));
    expect_rest(&draft);
    add_change(&draft);
    if (result->verdict == VERDICT_STUCK)
        expect_stuck(&draft);
    else if (result->verdict == VERDICT_ABSORBED)
        expect_absorbed(&draft);
    else if (result->verdict == VERDICT_UNSEEN)
        expect_unseen(&draft);
    else
        expect_repaired(&draft);
    return buffer_finish(&draft.text);
}

static const char *script_of_unsettled(const struct script_context *context, const struct finding *finding)
{
    const char *fault = context->settings->is_twin ? "has drifted already" : "never settles";
    struct draft draft = begin(context, finding, text_printf("%s %s", finding->trial.resource, fault));
    expect_action(&draft, finding->trial.resource, finding->action);
    return buffer_finish(&draft.text);
}

const char *finding_script(const struct script_context *context, const struct finding *finding)
{
    if (finding->verdict == VERDICT_UNSETTLED)
        return script_of_unsettled(context, finding);
    return script_of_result(context, finding);
}
