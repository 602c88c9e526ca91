#include "scenarios/probe/gate.h"

#include "base/file.h"
#include "base/problem.h"
#include "base/text.h"

/* What does not plan empty untouched counts as stuck. */
static const char *verdict_of(const json_t *finding)
{
    return get_str_or(finding, "verdict", "stuck");
}

static const char *name_of(const json_t *finding)
{
    return text_printf("%s %s: %s", get_str(finding, "resource"), get_str_or(finding, "change", "untouched"),
                       verdict_of(finding));
}

static json_t *findings_of(const json_t *report)
{
    json_t *findings = collect(report, "unsettled[]");
    json_array_extend(findings, get(report, "results"));
    return findings;
}

json_t *gate_read_baseline(const char *path)
{
    json_t *baseline = file_read_json(path);
    if (baseline && !json_is_array(get(baseline, "results")))
        return problem("%s is not a baseline: make one with `driftrig probe --json`", path);
    return baseline;
}

void gate_mark_new(json_t *report, const json_t *baseline)
{
    json_t *known = json_object();
    FOR_EACH (finding, findings_of(baseline))
        json_object_set(known, name_of(finding), YES);
    FOR_EACH (finding, findings_of(report))
        set(finding, "new", json_object_get(known, name_of(finding)) ? NO : YES);
}

json_t *gate_failures(const json_t *report, const json_t *verdicts)
{
    json_t *failures = json_array();
    FOR_EACH (finding, findings_of(report))
        if (list_contains(verdicts, verdict_of(finding)) && get_bool_or(finding, "new", true))
            push(failures, name_of(finding));
    return failures;
}
