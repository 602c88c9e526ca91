#include "server/wire/shape.h"

#include <stdlib.h>
#include <string.h>

const struct api *api_named(const char *service)
{
    for (const struct api *const *api = apis; *api; api++)
        if (text_is((*api)->service, service))
            return *api;
    return NULL;
}

static int compare_names(const void *name, const void *operation)
{
    return strcmp(name, ((const struct operation *)operation)->name);
}

const struct operation *api_operation(const struct api *api, const char *name)
{
    return bsearch(name, api->operations, api->operation_count, sizeof *api->operations, compare_names);
}

const struct api *api_with_action(const char *name)
{
    for (const struct api *const *api = apis; *api; api++)
        if (api_operation(*api, name))
            return *api;
    return NULL;
}

const struct member *shape_member(const struct shape *structure, const char *name)
{
    for (const struct member *member = structure->members; member->name; member++)
        if (text_is(member->name, name))
            return member;
    return NULL;
}
