#include "server/admin.h"

#include "base/problem.h"
#include "base/timestamp.h"
#include "handlers/service.h"
#include "server/aws.h"
#include "server/console/console.h"
#include "server/dispatch.h"
#include "server/history.h"
#include "server/wire/credential.h"
#include "server/wire/form.h"
#include "store/clock.h"

#include <string.h>

#define PREFIX "/_driftrig/"
#define LOCALSTACK_HEALTH "/_localstack/health"
#define LOG_PAGE 1000
#define LONGEST_ACTOR 64

/* A route's `in` is the JSON body of a POST, or the query parameters of a GET. */

static json_t *get_health(UNUSED struct call *call, UNUSED const json_t *in)
{
    json_t *running = json_object();
    for (const struct service *const *service = services; *service; service++)
        set(running, (*service)->name, "running");
    return OBJECT("status", "running", "version", DRIFTRIG_VERSION, "services", running, "calls",
                  aws_request_count());
}

static bool read_number(struct call *call, const json_t *in, const char *name, int64_t most, int64_t *value)
{
    return !has(in, name) || text_to_int(to_text(get(in, name)), 0, most, value) ||
           call_misused(call, "%s takes a whole number from 0 to %ld", name, most);
}

static json_t *get_log(struct call *call, const json_t *in)
{
    struct history_query query = {
        .account = call->account,
        .limit = LOG_PAGE,
        .newest = has(in, "tail"),
        .actor = get_str_or(in, "actor", NULL),
        .resource = get_str_or(in, "resource", NULL),
    };
    if (!read_number(call, in, "after", INT64_MAX, &query.after) ||
        !read_number(call, in, "tail", LOG_PAGE, &query.limit))
        return NULL;
    return history_read(&query);
}

static json_t *get_clock(UNUSED struct call *call, UNUSED const json_t *in)
{
    return OBJECT("now", timestamp_text(clock_now()));
}

static json_t *post_clock(struct call *call, const json_t *in)
{
    int64_t seconds;
    if (!duration_parse(to_text(get(in, "advance")), &seconds))
        return call_misused(call, "'%s' is not a duration, such as 90, 15m, 2h or 1d",
                            to_text(get(in, "advance")));
    if (!get_bool(in, "check") && !clock_advance(seconds))
        return call_fail(call, "InvalidParameterValue", "%s", problem_text());
    return get_clock(call, in);
}

static bool act_by_hand(struct call *call, const json_t *in)
{
    call->by_hand = true;
    call->actor = get_str_or(in, "actor", "console");
    return (text_characters(call->actor) <= LONGEST_ACTOR &&
            text_is(text_printable(call->actor), call->actor)) ||
           call_misused(call, "an actor's name takes up to %d printable characters", LONGEST_ACTOR);
}

static json_t *post_console(struct call *call, const json_t *in)
{
    if (!act_by_hand(call, in) || !console_check(call, get(in, "args")))
        return NULL;
    return get_bool(in, "check") ? json_object() : console_run(call, get(in, "args"));
}

static json_t *post_call(struct call *call, const json_t *in)
{
    const char *action = get_str(in, "action");
    if (!act_by_hand(call, in))
        return NULL;
    if (!api_with_action(action))
        return call_fail(call, "InvalidAction", "driftrig does not implement the action %s", action);
    if (get_bool(in, "check"))
        return json_object();

    json_t *input = get(in, "input") ? get(in, "input") : json_object();
    call->region = target_region_of_input(call, input);
    json_t *reply = dispatch_named(call, action, input);
    return reply ? OBJECT("reply", reply) : NULL;
}

static json_t *get_resource(struct call *call, const json_t *in)
{
    struct target target;
    if (!target_find(call, get_str(in, "target"), NULL, &target))
        return NULL;
    return OBJECT("id", target.id, "type", target.type->name, "region", call->region, "resource",
                  target.view);
}

static json_t *get_verbs(UNUSED struct call *call, UNUSED const json_t *in)
{
    return OBJECT("verbs", console_verbs());
}

static const struct route {
    const char *method, *name;
    json_t *(*answer)(struct call *call, const json_t *in);
} routes[] = {
    { "GET", "health", get_health },     { "GET", "log", get_log },           { "GET", "clock", get_clock },
    { "POST", "clock", post_clock },     { "POST", "console", post_console }, { "POST", "call", post_call },
    { "GET", "resource", get_resource }, { "GET", "verbs", get_verbs },
};

bool admin_owns(const struct request *request)
{
    return text_starts(request->path, PREFIX) || text_is(request->path, LOCALSTACK_HEALTH);
}

size_t admin_body_limit(UNUSED const struct request *request)
{
    return MIB;
}

static const struct route *find_route(struct call *call, const struct request *request)
{
    const char *name = text_is(request->path, LOCALSTACK_HEALTH) ? "health" : request->path + strlen(PREFIX);
    const char *method = text_is(request->method, "HEAD") ? "GET" : request->method;
    bool named = false;
    for (const struct route *route = routes; route < routes + COUNT_OF(routes); route++) {
        if (text_is(route->name, name) && text_is(route->method, method))
            return route;
        named |= text_is(route->name, name);
    }
    call_record_error(call, named ? "MethodNotAllowed" : "NotFound", "There is no route %s %s",
                      request->method, request->path);
    call->error.status = named ? 405 : 404;
    return NULL;
}

static json_t *read_body(struct call *call, const struct request *request)
{
    if (request->too_large) {
        call_record_error(call, "RequestEntityTooLarge", "The body can be at most %zu MiB",
                          admin_body_limit(request) / MIB);
        call->error.status = 413;
        return NULL;
    }
    json_error_t error;
    json_t *body = request->body.length ? json_loadb(request->body.data, request->body.length, 0, &error)
                                        : json_object();
    if (!json_is_object(body))
        return call_fail(call, "InvalidJson", "The body is not a JSON object: %s",
                         body ? "it is a list" : error.text);
    return body;
}

static json_t *perform(struct call *call, const struct request *request)
{
    json_t *query = json_object();
    if (!form_parse(query, request->query, strlen(request->query)) ||
        (has(query, "region") && !credential_check_region(get_str(query, "region"))))
        return call_misused(call, "%s", problem_text());
    const char *key = request_header(request, "X-Driftrig-Key"),
               *account = get_str_or(query, "account", NULL);
    *call = call_new(key ? text_printable(key) : account, get_str_or(query, "region", NULL));
    if (account && !text_is(account, call->account))
        return call_misused(call, "an account is 12 digits, and must be the key's own");

    const struct route *route = find_route(call, request);
    json_t *in = !route ? NULL : text_is(route->method, "POST") ? read_body(call, request) : query;
    return in ? route->answer(call, in) : NULL;
}

void admin_answer(const struct request *request, struct response *response)
{
    struct call call = { 0 };
    json_t *reply = perform(&call, request);
    if (!reply) {
        reply = OBJECT("error", OBJECT("code", call.error.code, "message", call.error.message));
        response->status = call.error.status;
    }
    response->content_type = "application/json";
    buffer_add_text(&response->body, to_json(reply, JSON_COMPACT));
    buffer_add_char(&response->body, '\n');
}
