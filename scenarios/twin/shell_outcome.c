#include "scenarios/twin/shell_outcome.h"

#include "base/file.h"
#include "base/problem.h"
#include "base/text.h"
#include "base/words.h"
#include "scenarios/terraform/arguments.h"
#include "scenarios/terraform/locations.h"
#include "scenarios/terraform/patch.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define REHEARSALS "rehearsals"
#define PLAN_HAS_CHANGES 2 /* the status of `terraform plan -detailed-exitcode` */
#define MOST_PHRASES 10

/* Neither `git apply` nor `patch` takes a name with "..". */
struct placed_patch outcome_patch(const struct shell_outcome *outcome, struct edited_files files)
{
    const char *origin = outcome->twin->origin, *top = origin;
    FOR_EACH_IN (file, files)
        while (!copy_is_within(top, copy_resolve(origin, file->name)))
            top = file_folder(top);
    struct edited_files renamed = { 0 };
    FOR_EACH_IN (file, files)
        vector_add(&renamed, (struct edited_file){ locations_relative(top, copy_resolve(origin, file->name)),
                                                   file->before, file->after });
    return (struct placed_patch){ patch_of(&renamed), locations_relative(origin, top) };
}

static const char *line_of(const struct shell_step *step, const char *(*quote)(const char *word))
{
    json_t *words = step->kind == STEP_TERRAFORM ? ARRAY("terraform") : json_array();
    FOR_EACH (word, step->words)
        push(words, quote(str(word)));
    return text_join(words, " ");
}

const char *outcome_command(const struct shell_step *step)
{
    return line_of(step, words_quote);
}

bool outcome_succeeded(const struct shell_step *step)
{
    return !step->status ||
           (step->status == PLAN_HAS_CHANGES && has(arguments_values(step->words, "detailed-exitcode"), ""));
}

const char *outcome_verdict(const struct shell_outcome *outcome)
{
    if (!outcome->plan)
        return "At the end, the plan fails.";
    const json_t *phrases = plan_phrases(outcome->plan);
    if (!has(phrases, ""))
        return "At the end, the plan is empty.";
    return text_printf("At the end, the plan is not empty: %s.",
                       text_printable(text_join(list_abridged(phrases, MOST_PHRASES), ", ")));
}

/* ---- The script ---- */

/* The copy's name ends in .txt, so that nothing takes it for code or for a script. */
static bool add_edit(struct buffer *script, const char *twin, const char *folder, size_t number,
                     const struct edited_file *file)
{
    if (!file->after) {
        buffer_printf(script, "rm %s\n", words_quote_for_script(file->name));
        return true;
    }
    const char *copy = text_printf("%s/%zu-%s.txt", folder, number, file_name(file->name));
    buffer_printf(script, "cp %s %s\n", words_quote_for_script(copy), words_quote_for_script(file->name));
    return file_write_text(file_in(twin, copy), file->after);
}

/* A script answers yes to every question, so a command that failed without effect, as an apply does that is
 * declined, cannot be repeated. */
static const char *why_left_out(const struct shell_step *step, const char *line)
{
    if (step->was_interrupted && step->status)
        return "Interrupted";
    if (!outcome_succeeded(step) && !step->has_changed_state)
        return "Failed or was declined";
    bool needs_input = step->kind == STEP_TERRAFORM &&
                       (is(step->words, "[0]", "console") || list_contains(step->words, "-"));
    return needs_input || !text_is(text_printable(line), line) ? "Not possible in a script" : NULL;
}

static void add_command(struct buffer *script, const struct shell_step *step, const char *home_region)
{
    const char *line = line_of(step, words_quote_for_script), *reason = why_left_out(step, line);
    if (reason)
        buffer_printf(script, "# %s: %s\n", reason, text_printable(line));
    else if (step->region && !text_among(step->region, text_printf("global %s", home_region)))
        buffer_printf(script, "region %s\n%s\nregion %s\n", step->region, line, home_region);
    else
        buffer_printf(script, "%s%s\n", step->status ? "! " : "", line);
}

static void add_last_plan(struct buffer *script, const struct shell_outcome *outcome)
{
    buffer_printf(script, "\n# %s\n", outcome_verdict(outcome));
    if (!outcome->plan)
        return;
    json_t *words = ARRAY("plan");
    json_array_extend(words, (json_t *)outcome->variables);
    add_command(script, &(struct shell_step){ STEP_TERRAFORM, .words = words }, outcome->twin->region);
    struct plan_totals totals = plan_totals(outcome->plan);
    if (has(plan_phrases(outcome->plan), ""))
        buffer_printf(script, "expect plan add=%ld change=%ld destroy=%ld\n", totals.add, totals.change,
                      totals.destroy);
    else
        buffer_add_text(script, "expect plan empty\n");
}

static bool write_script(const struct shell_outcome *outcome, const char *folder)
{
    const struct twin_folder *twin = outcome->twin;
    struct buffer script = { 0 };
    size_t edits = 0;
    bool is_written = true;
    buffer_add_text(&script, "# A rehearsal in the twin's shell.\n");
    FOR_EACH_IN (step, outcome->steps) {
        if (step->kind == STEP_EDIT)
            is_written = is_written && add_edit(&script, twin->path, folder, ++edits, &step->file);
        else
            add_command(&script, step, twin->region);
    }
    add_last_plan(&script, outcome);
    const char *text = buffer_finish(&script);
    return is_written && file_write_text(text_printf("%s/%s/rehearsal.drift", twin->path, folder), text);
}

/* ---- The runbook ---- */

/* The fence is longer than any run of backticks inside. */
static const char *fenced(const char *language, const char *text)
{
    const char *fence = "```";
    while (strstr(text, fence))
        fence = text_printf("%s`", fence);
    return text_printf("%s%s\n%s%s%s", fence, language, text, text_ends(text, "\n") ? "" : "\n", fence);
}

/* In production, someone should read the plan and say yes. */
static const char *for_production(const struct shell_step *step)
{
    struct shell_step asking = *step;
    json_t *words = json_array();
    FOR_EACH (word, step->words)
        if (!text_among(str(word), "-auto-approve --auto-approve -auto-approve=true"))
            push(words, word);
    asking.words = words;
    return outcome_command(&asking);
}

static const char *edit_instruction(const struct shell_outcome *outcome, struct shell_steps steps)
{
    struct edited_files files = { 0 };
    FOR_EACH_IN (step, steps)
        vector_add(&files, step->file);
    struct placed_patch patch = outcome_patch(outcome, files);
    const char *place = text_is(patch.folder, ".") ? "" : text_printf(", in `%s`", patch.folder);
    return patch.text ? text_printf("Edit the code%s\n\n%s", place, fenced("diff", patch.text)) : NULL;
}

/* For steps that are all of one kind. NULL with a problem. */
static const char *instruction(const struct shell_outcome *outcome, struct shell_steps steps)
{
    if (steps.items[0].kind == STEP_EDIT)
        return edit_instruction(outcome, steps);
    json_t *lines = json_array();
    FOR_EACH_IN (step, steps)
        push(lines,
             text_printf("%s%s", for_production(step),
                         outcome_succeeded(step) ? "" : "  # on the twin, it stopped part of the way"));
    const char *title = steps.items[0].kind == STEP_TERRAFORM ? "Run" : "Do in AWS what this did on the twin";
    return text_printf("%s\n\n%s", title, fenced("sh", text_join(lines, "\n")));
}

static bool write_runbook(const struct shell_outcome *outcome, const char *file)
{
    const struct twin_folder *twin = outcome->twin;
    json_t *parts =
        ARRAY(text_printf("# Runbook\n\nRehearsed on a twin of the account %s, in the Terraform "
                          "workspace %s.\n%s",
                          twin->account, twin->workspace, outcome_verdict(outcome)),
              "Work in the real code's folder, with your usual variables. Save the state first, with "
              "`terraform state pull`.");
    struct shell_steps effective = { 0 }, alike = { 0 };
    FOR_EACH_IN (step, outcome->steps)
        if (outcome_succeeded(step) || step->has_changed_state)
            vector_add(&effective, *step);
    size_t number = 0;
    FOR_EACH_IN (step, effective) {
        vector_add(&alike, *step);
        if (step + 1 < effective.items + effective.length && step[1].kind == step->kind)
            continue;
        const char *text = instruction(outcome, alike);
        if (!text)
            return false;
        push(parts, text_printf("## %zu. %s", ++number, text));
        alike = (struct shell_steps){ 0 };
    }
    return file_write_text(file, text_printf("%s\n", text_join(parts, "\n\n")));
}

/* ---- The folder ---- */

static const char *new_folder(const char *twin)
{
    if (!folder_make(file_in(twin, REHEARSALS)))
        return NULL;
    for (int number = 1;; number++) {
        const char *folder = text_printf(REHEARSALS "/%d", number);
        if (mkdir(file_in(twin, folder), 0700) == 0)
            return folder;
        if (errno != EEXIST)
            return problem("cannot make the folder %s: %s", file_in(twin, folder), strerror(errno));
    }
}

static const char *save(const struct shell_outcome *outcome)
{
    const char *patch = outcome_patch(outcome, outcome->edits).text;
    const char *folder = patch ? new_folder(outcome->twin->path) : NULL;
    if (!folder)
        return NULL;
    const char *path = file_in(outcome->twin->path, folder);
    bool is_saved = write_script(outcome, folder) && write_runbook(outcome, file_in(path, "runbook.md")) &&
                    (!*patch || file_write_text(file_in(path, "changes.patch"), patch));
    return is_saved ? folder : NULL;
}

const char *outcome_save(const struct shell_outcome *outcome)
{
    mode_t usual = umask(S_IRWXG | S_IRWXO);
    const char *folder = save(outcome);
    umask(usual);
    return folder;
}
