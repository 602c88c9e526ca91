/* A request's body, parsed and then decoded against the shape of the action that it names. */
#include "server/wire/form.h"
#include "server/wire/decode.h"
#include "tests/fuzz/fuzz.h"

void fuzz(const char *bytes, size_t length)
{
    json_t *fields = json_object();
    if (!form_parse(fields, bytes, length))
        return;
    FOR_EACH_MEMBER (name, value, fields)
        assert(text_is_clean(name, strlen(name)) && text_is_clean(str(value), json_string_length(value)));

    const char *action = get_str(fields, "Action");
    const struct api *api = api_with_action(action);
    if (!api || api->protocol == PROTOCOL_JSON)
        return;
    struct call call = { 0 };
    json_t *input = decode_form(&call, api->protocol, api_operation(api, action)->input, fields);
    assert(!input != !call.error.code);
}
