/* Reading parameters. */
#include "base/digest.h"
#include "handlers/ssm/ssm.h"

#include <string.h>

#define MOST_NAMES 10

/* There is no KMS, so what stands for a ciphertext is a digest that gives nothing of the value away. */
static json_t *shown(struct call *call, json_t *version)
{
    const char *arn = parameter_arn(call, version);
    set(version, "ARN", arn);
    if (!get_bool(call->input, "WithDecryption") && is(version, "Type", "SecureString"))
        set(version, "Value",
            bytes_to_base64(
                digest_sha256(bytes_of(text_printf("%s %ld", arn, get_int(version, "Version"))))));
    return version;
}

/* The selector is a version's number, a label, or "" for the latest. */
static json_t *select_version(const json_t *parameter, const char *selector)
{
    json_t *chosen = NULL;
    FOR_EACH (version, parameter ? parameter_versions(parameter) : NULL)
        if (!*selector || text_is(to_text(get(version, "Version")), selector) ||
            list_contains(get(version, "Labels"), selector))
            chosen = version;
    return chosen;
}

/* Reads NAME or NAME:SELECTOR. `exists` tells a missing version from a missing parameter. */
static json_t *read_one(struct call *call, const char *text, bool *exists)
{
    const char *last_step = strrchr(text, '/'), *colon = strchr(last_step ? last_step : text, ':');
    json_t *parameter = parameter_find(call, colon ? text_slice(text, (size_t)(colon - text)) : text);
    json_t *version = select_version(parameter, colon ? colon + 1 : "");
    *exists = parameter;
    if (!version)
        return NULL;
    set(version, "Selector", colon);
    return shown(call, version);
}

static json_t *get_parameter(struct call *call, const json_t *in)
{
    bool exists;
    json_t *version = read_one(call, get_str(in, "Name"), &exists);
    if (!version)
        return call_fail(call, exists ? "ParameterVersionNotFound" : parameter_type.not_found, "%s", "");
    return OBJECT("Parameter", version);
}

static json_t *get_parameters(struct call *call, const json_t *in)
{
    call_ignores(in, "WithDecryption"); /* unless one is found */
    if (!has(in, "Names") || count(in, "Names") > MOST_NAMES)
        return call_fail(call, "ValidationException", "Names takes 1 to %d names", MOST_NAMES);
    json_t *found = json_array(), *invalid = json_array();
    FOR_EACH (name, list_sorted(get(in, "Names"), "")) {
        bool exists;
        json_t *version = read_one(call, str(name), &exists);
        push(version ? found : invalid, version ? version : name);
    }
    return OBJECT("Parameters", found, "InvalidParameters", invalid);
}

static json_t *page_of(struct call *call, const json_t *in, const json_t *items, int most)
{
    json_t *paging =
        OBJECT("MaxResults", get_int_or(in, "MaxResults", most), "NextToken", get(in, "NextToken"));
    const struct listing listing = { .result = "Parameters", .least = 1, .most = most };
    json_t *reply = listing_of_items(call, &listing, paging, items);
    if (!reply)
        call->error.code =
            text_is(call->error.code, "InvalidPaginationToken") ? "InvalidNextToken" : "ValidationException";
    return reply;
}

static json_t *get_parameters_by_path(struct call *call, const json_t *in)
{
    call_ignores(in, "WithDecryption"); /* unless one is found */
    const char *path = get_str(in, "Path");
    bool recursive = get_bool(in, "Recursive");
    if (*path != '/')
        return call_fail(call, "ValidationException", "A path starts with /: '%s'", path);
    json_t *all = text_starts(path, "/aws/") ? parameters_public(call)
                                             : resources_with(call, &parameter_type, NULL, NULL);
    json_t *passed = parameters_filtered(call, all, in), *items = json_array();
    FOR_EACH (parameter, passed)
        if (parameter_is_under(get_str(parameter, "Name"), path, recursive))
            push(items, shown(call, select_version(parameter, "")));
    return passed ? page_of(call, in, items, MOST_NAMES) : NULL;
}

static json_t *get_parameter_history(struct call *call, const json_t *in)
{
    json_t *parameter = parameter_get(call, get_str(in, "Name"));
    if (!parameter)
        return NULL;
    json_t *versions = parameter_versions(parameter);
    FOR_EACH (version, versions)
        shown(call, version);
    return page_of(call, in, versions, 50);
}

static json_t *describe_parameters(struct call *call, const json_t *in)
{
    /* Terraform asks by exact name, which should not cost a walk over all. */
    json_t *by_name = list_find(get(in, "ParameterFilters"), "Key", "Name");
    bool exact = count(by_name, "Values") == 1 && text_is(get_str_or(by_name, "Option", "Equals"), "Equals");
    json_t *candidates = exact ? ARRAY(parameter_find(call, get_str(by_name, "Values[0]")))
                               : resources_with(call, &parameter_type, NULL, NULL);
    json_t *passed = parameters_filtered(call, get_bool(in, "Shared") ? NULL : candidates, in);
    FOR_EACH (parameter, passed)
        resource_into_view(call, &parameter_type, parameter);
    return passed ? page_of(call, in, passed, 50) : NULL;
}

const struct action parameter_read_actions[] = {
    { "DescribeParameters", describe_parameters },     { "GetParameter", get_parameter },
    { "GetParameterHistory", get_parameter_history },  { "GetParameters", get_parameters },
    { "GetParametersByPath", get_parameters_by_path }, { 0 },
};
