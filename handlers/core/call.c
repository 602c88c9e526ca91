#include "handlers/core/call.h"

#include "base/timestamp.h"
#include "handlers/core/service.h"

void call_record_error(struct call *call, unsigned status, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_printable(text_vprintf(format, arguments));
    va_end(arguments);
    call->error = (struct call_error){ code, text_clip(message, 2000), status };
}

json_t *call_error_as_json(const struct call *call)
{
    return OBJECT("code", call->error.code, "message", call->error.message);
}

const struct dialect *call_dialect(const struct call *call)
{
    return call->service->dialect;
}

const char *call_code_or_invalid(const struct call *call, const char *code)
{
    return code ? code : call_dialect(call)->errors.invalid;
}

json_t *call_invoke(struct call *call, const char *action, const json_t *input)
{
    return call->dispatcher->invoke(call, action, input);
}

void call_forgive(struct call *call)
{
    call->error = (struct call_error){ 0 };
}

bool call_requires(struct call *call, const json_t *in, const char *member)
{
    if (has(in, member))
        return true;
    const char *code = call_code_or_invalid(call, call_dialect(call)->errors.missing);
    return call_misused_with(call, code, "The request must contain the parameter %s", member);
}

bool call_refuses(struct call *call, const json_t *in, const char *members)
{
    FOR_EACH (member, text_split(members, " "))
        if (has(in, str(member)) && !json_is_false(get(in, str(member))))
            return call_unsupported(call, text_printf("the parameter %s", str(member)));
    return true;
}

void call_ignores(const json_t *in, const char *members)
{
    FOR_EACH (member, text_split(members, " "))
        json_note_taken(get(in, str(member)));
}

struct bytes call_blob(const struct call *call, const json_t *in, const char *member)
{
    return call->body.data ? call->body : bytes_from_base64(get_str(in, member));
}

void call_reply_blob(struct call *call, json_t *reply, const char *member, struct bytes blob)
{
    if (call->reply_body)
        buffer_add(call->reply_body, blob.data, blob.length);
    else
        set(reply, member, bytes_to_base64(blob));
}

void call_note(struct call *call, const char *note)
{
    push_once(call->notes, note);
}

const char *call_time(const struct call *call)
{
    return timestamp_text(call->now);
}

const char *call_partition(const struct call *call)
{
    if (text_starts(call->region, "cn-"))
        return "aws-cn";
    return text_starts(call->region, "us-gov-") ? "aws-us-gov" : "aws";
}

const char *call_arn(const struct call *call, const char *service, const char *resource)
{
    const char *region = call->region;
    FOR_EACH_SERVICE (owner)
        if (owner->global && text_is(owner->signing_name, service))
            region = "";
    return text_printf("arn:%s:%s:%s:%s:%s", call_partition(call), service, region, call->account, resource);
}

json_t *call_done(void)
{
    return OBJECT("Return", YES);
}
