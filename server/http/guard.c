#include "server/http/guard.h"

#include "base/cidr.h"
#include "base/contract.h"
#include "base/problem.h"
#include "base/text.h"

#include <string.h>
#include <strings.h>

#define LONGEST_SHOWN 100
#define CONTAINER_NAME "driftrig" /* as the recipes call the service */

static bool checks_host;
static const json_t *further_names;

bool host_is_loopback(const char *host)
{
    struct cidr address = cidr_parse_address(host);
    return text_is(host, "localhost") || text_ends(host, ".localhost") ||
           cidr_contains(cidr_parse("127.0.0.0/8"), address) || cidr_contains(cidr_parse("::1/128"), address);
}

const char *host_of(const char *authority)
{
    bool bracketed = *authority == '[';
    const char *start = authority + bracketed;
    size_t length = strcspn(start, bracketed ? "]" : ":");
    length -= length && start[length - 1] == '.'; /* "localhost." is the same name */
    return text_lower(text_slice(start, length));
}

/* Off loopback, the names that lead here (a container's service, a lab machine) cannot be known. */
void guard_start(const char *address, const json_t *names)
{
    checks_host = host_is_loopback(address);
    further_names = names;
}

static const char *shown(const char *header)
{
    return text_clip(text_printable(header), LONGEST_SHOWN);
}

/* The last four labels, if they are an IPv4 address. No such name can be registered. */
static const char *address_at_end(const char *host)
{
    const char *start = host + strlen(host);
    for (int dots = 0; start > host; start--)
        if (start[-1] == '.' && ++dots == 4)
            break;
    return text_made_of(start, DIGITS ".") && text_tally(start, ".") == 3 ? start : NULL;
}

static const char *name_at_end(const char *host, const char *name)
{
    if (!text_ends(host, name))
        return NULL;
    const char *start = host + strlen(host) - strlen(name);
    return start == host || start[-1] == '.' ? start : NULL;
}

/* The end of the host that names a server, after whatever S3's clients put before it. */
static const char *server_in(const char *host)
{
    const char *longest = NULL;
    FOR_EACH (name, further_names) {
        const char *start = name_at_end(host, host_of(str(name)));
        if (start && (!longest || start < longest))
            longest = start;
    }
    const char *candidates[] = { longest, address_at_end(host), name_at_end(host, "localhost"),
                                 name_at_end(host, CONTAINER_NAME) };
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (candidates[i])
            return candidates[i];
    return host;
}

const char *guard_subdomain(const struct request *request)
{
    const char *authority = request_header(request, "Host");
    const char *host = host_of(authority ? authority : ""), *server = server_in(host);
    return server > host ? text_slice(host, (size_t)(server - host - 1)) : NULL;
}

static bool is_our_host(const char *authority)
{
    const char *server = server_in(host_of(authority));
    FOR_EACH (name, further_names)
        if (text_is(host_of(str(name)), server))
            return true;
    return host_is_loopback(server);
}

/* Either scheme will do, since a proxy may have taken off the TLS. */
static bool is_same_origin(const char *origin, const char *authority)
{
    return authority && (!strcasecmp(origin, text_printf("http://%s", authority)) ||
                         !strcasecmp(origin, text_printf("https://%s", authority)));
}

/* An image or a link carries no Origin, yet /?Action=TerminateInstances works as a GET. A link from
 * elsewhere may lead to a page, but not to an action. */
static bool is_foreign_fetch(const struct request *request)
{
    bool opens_page = text_is(request_header(request, "Sec-Fetch-Mode"), "navigate") &&
                      text_is(request->method, "GET") &&
                      (!*request->query || text_starts(request->path, OWN_ROUTES));
    return text_among(request_header(request, "Sec-Fetch-Site"), "cross-site same-site") && !opens_page;
}

bool guard_admits(const struct request *request)
{
    const char *authority = request_header(request, "Host"), *origin = request_header(request, "Origin");
    if (checks_host && authority && !is_our_host(authority))
        return problem(
            "This is driftrig, listening on loopback, and '%s' is not one of its names. Use "
            "localhost, or start it with --allow-host. If HTTP_PROXY led here, add the name to NO_PROXY",
            shown(authority));
    if (origin && !is_same_origin(origin, authority))
        return problem("driftrig takes no requests from the pages of another site, such as '%s'",
                       shown(origin));
    return !is_foreign_fetch(request) || problem("driftrig takes no requests from the pages of another site");
}
