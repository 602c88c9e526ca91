#include "scenarios/workshop/prediction.h"

#include "base/file.h"
#include "base/text.h"
#include "scenarios/runner/values.h"
#include "scenarios/terraform/compare.h"
#include "scenarios/terraform/plan.h"

#define MOST_TABLES 6

static json_t *answers_of(const json_t *plan)
{
    json_t *answers = json_array();
    FOR_EACH (resource, get(plan, "resource_changes")) {
        const char *action = plan_action(plan, get_str(resource, "address"));
        if (is(resource, "mode", "managed") && text_among(action, "create update replace delete"))
            push_once(answers, action);
    }
    return has(answers, "") ? answers : ARRAY("nothing");
}

/* The resources whose three sides disagree; or if none does, the first, to show that. */
static json_t *tables_of(const json_t *plan, const json_t *state)
{
    json_t *differing = json_array(), *first = NULL;
    FOR_EACH (resource, get(plan, "resource_changes")) {
        const char *address = get_str(resource, "address");
        json_t *rows = is(resource, "mode", "managed") ? compare_resource(plan, state, address, NULL) : NULL;
        if (!has(rows, ""))
            continue;
        json_t *table = OBJECT("address", address, "rows", rows);
        first = first ? first : table;
        if (has(collect(rows, "[].odd"), "") && count(differing, "") < MOST_TABLES)
            push(differing, table);
    }
    return has(differing, "") ? differing : ARRAY(first);
}

static json_t *read_plan(struct session *session)
{
    if (!session->plan_file)
        return OBJECT("answers", ARRAY("error"), "changes", json_array(), "tables", json_array());
    json_t *plan = values_plan(session);
    if (!plan)
        return NULL;
    bool has_state = file_exists(workspace_state_file(&session->workspace));
    json_t *state = has_state ? values_state(session) : json_object();
    if (!state)
        return NULL;
    return OBJECT("answers", answers_of(plan), "changes", plan_changes(plan), "tables",
                  session->plan_is_current ? tables_of(plan, state) : json_array());
}

json_t *prediction_judge(struct session *session, const char *prediction)
{
    json_t *judgement = read_plan(session), *answers = get(judgement, "answers");
    if (!judgement || !prediction)
        return judgement;
    const char *praise = count(answers, "") == 1 ? "right" : "partly";
    set(judgement, "prediction", prediction);
    set(judgement, "verdict", list_contains(answers, prediction) ? praise : "wrong");
    return judgement;
}
