#include "server/wire/protocol.h"

/* The one of the API's protocols that the message is in; by default, its first. */
static const struct protocol *protocol_spoken(const struct api *api, const struct message *message)
{
    for (size_t i = 0; i < COUNT_OF(api->other_protocols) && api->other_protocols[i]; i++)
        if (api->other_protocols[i]->is_meant_for(api, message))
            return api->other_protocols[i];
    return api->protocol;
}

static struct destination destination_in(const struct api *api, const struct message *message)
{
    const struct protocol *protocol = protocol_spoken(api, message);
    return (struct destination){ api, protocol, api->service->name, protocol->action_of(api, message) };
}

/* Two services may share a signing name. The version tells the two kinds of load balancer apart, and the
 * route tells S3 Control from S3. */
static struct destination destination_of_signed(const struct message *message, const char *signing_name)
{
    const char *version = get_str_or(message->fields, "Version", NULL);
    struct destination by_route = { 0 };
    for (const struct api *const *each = apis; *each; each++) {
        const struct api *api = *each;
        const struct service *service = api->service;
        if (!text_is(service->signing_name, signing_name))
            continue;
        if (api->routes) {
            by_route = destination_in(api, message);
            if (*by_route.action)
                break;
        } else if (!version || service->any_version || text_is(service->version, version)) {
            return destination_in(api, message);
        }
    }
    return by_route;
}

/* Without a signature, the target, the version or the path tells the service; failing those, the action
 * does. S3 comes last, since nearly every path could be a bucket's. */
static const struct api *api_of_unsigned(const struct message *message)
{
    const struct api *s3 = NULL;
    for (const struct api *const *api = apis; *api; api++) {
        const struct protocol *protocol = protocol_spoken(*api, message);
        if (!protocol->is_meant_for(*api, message))
            continue;
        if (protocol != &s3_protocol)
            return *api;
        s3 = *api;
    }
    if (s3 || message->target)
        return s3;

    struct call scout = { 0 };
    if (call_aim(&scout, get_str(message->fields, "Action")) && !api_of(scout.service)->routes)
        return api_of(scout.service);
    return has(message->fields, "Version") ? NULL : api_of(services[0]);
}

static struct destination destination_of_unsigned(const struct message *message)
{
    const struct api *api = api_of_unsigned(message);
    return api ? destination_in(api, message) : (struct destination){ 0 };
}

/* A refusal must be in a form that the client can read, even for a service that we know nothing of. */
static const struct protocol *likely_protocol(const struct message *message, const char *signing_name)
{
    if (text_is(signing_name, "cloudfront"))
        return &query_protocol;
    if (has(message->headers, "smithy-protocol"))
        return &cbor_protocol;
    return has(message->fields, "Action") && !message->target ? &query_protocol : &json_protocol;
}

struct destination message_route(const struct message *message, const char *signing_name)
{
    struct destination to =
        signing_name ? destination_of_signed(message, signing_name) : destination_of_unsigned(message);
    if (to.api)
        return to;
    const struct protocol *protocol = likely_protocol(message, signing_name);
    return (struct destination){ NULL, protocol, signing_name ? signing_name : "unknown",
                                 protocol->action_of(NULL, message) };
}
