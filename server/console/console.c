#include "server/console/console.h"

#include "handlers/core/descriptor.h"
#include "server/http/dispatch.h"
#include "server/http/history.h"
#include "store/journal.h"

struct verbs {
    VECTOR_OF(struct verb);
};

static void add_table(struct verbs *verbs, const struct verb *table)
{
    for (const struct verb *verb = table; verb->name; verb++)
        vector_add(verbs, *verb);
}

static struct verbs all_verbs(void)
{
    struct verbs verbs = { 0 };
    FOR_EACH_SERVICE (service)
        for (const struct verb *const *table = service->verbs; table && *table; table++)
            add_table(&verbs, *table);
    add_table(&verbs, resource_verbs);
    return verbs;
}

static json_t *offers_of(const struct verb *verb)
{
    if (!verb->offers)
        return NULL;
    json_t *halves = text_split(verb->offers, "=");
    return OBJECT(get_str(halves, "[0]"), text_split(get_str(halves, "[1]"), " "));
}

json_t *console_verbs(void)
{
    json_t *list = json_array();
    FOR_EACH_IN (verb, all_verbs())
        push(list, OBJECT("name", verb->name, "usage", verb->usage, "help", verb->help, "types",
                          verb->types ? text_split(verb->types, " ") : NULL, "by_aws", verb->by_aws, "offers",
                          offers_of(verb)));
    return list;
}

static bool takes(const struct verb *verb, const struct descriptor *descriptor)
{
    if (verb->types)
        return text_among(descriptor->type->name, verb->types);
    return text_is(verb->name, "delete") ? descriptor->deletion.action != NULL : descriptor->tagging != NULL;
}

json_t *console_verbs_for(const struct resource_type *type)
{
    json_t *names = json_array();
    FOR_EACH_IN (verb, all_verbs())
        if (takes(verb, type_descriptor(type)))
            push(names, verb->name);
    return names;
}

static const struct verb *verb_named(const char *name)
{
    FOR_EACH_IN (verb, all_verbs())
        if (text_is(verb->name, name))
            return verb;
    return NULL;
}

bool console_is_by_aws(const json_t *words)
{
    const struct verb *verb = verb_named(get_str(words, "[0]"));
    return verb && verb->by_aws;
}

json_t *console_without_secret(const json_t *words)
{
    json_t *shown = json_copy((json_t *)words);
    if (verb_named(get_str(words, "[0]"))->takes_secret)
        json_array_set(shown, json_array_size(shown) - 1, VALUE(HISTORY_MASK));
    return shown;
}

bool console_find(struct call *call, const char *text, const char *types, struct target *target)
{
    FOR_EACH_SERVICE (service)
        if (!dispatch_set_up(call, service))
            return false;
    return target_find(call, text, types, target);
}

bool console_check(struct call *call, const json_t *words)
{
    const struct verb *verb = verb_named(get_str(words, "[0]"));
    if (!verb)
        return call_misused(call, "'%s' is not a console verb; they are %s", get_str(words, "[0]"),
                            text_join(collect(console_verbs(), "[].name"), ", "));

    size_t least = 0, most = 0, given = json_array_size(words) - 1;
    FOR_EACH (word, text_split(verb->usage, " ")) {
        least += *str(word) != '[';
        most = text_ends(str(word), "...") ? SIZE_MAX : most + 1;
    }
    FOR_EACH (word, words)
        if (!json_is_string(word))
            return call_misused(call, "each of a verb's arguments must be a string, and %s is not",
                                to_text(word));
    return (given >= least && given <= most) ||
           call_misused(call, "usage: console %s %s", verb->name, verb->usage);
}

json_t *console_run_on(struct call *call, const json_t *words, struct target *target)
{
    const struct verb *verb = verb_named(get_str(words, "[0]"));
    if (!console_find(call, get_str(words, "[1]"), verb->types, target))
        return NULL;
    call->service = type_service(target->type);
    if (verb->by_aws) {
        call->actor = "aws";
        call->by_hand = false;
    }

    store_begin_read();
    call->is_command_plain = verb->is_plain_for && verb->is_plain_for(target->view);
    bool is_secret = verb->takes_secret && !call->is_command_plain;
    call->command = is_secret ? NULL : OBJECT("args", words, "after", journal_last_sequence());
    store_abort();

    const char *done = verb->run(call, target, list_from(words, 2));
    if (!done)
        return NULL;
    return OBJECT("id", target->id, "region", call->region, "summary",
                  text_printf("%s: %s", target->id, done));
}

json_t *console_run(struct call *call, const json_t *words)
{
    return console_run_on(call, words, &(struct target){ 0 });
}
