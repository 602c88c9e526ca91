/* SSM's Parameter Store: the public parameters that name the latest images. */
#include "handlers/ec2/ec2.h"

static json_t *get_parameter(struct call *call, const json_t *in)
{
    call_ignores(in, "WithDecryption");
    const char *name = get_str(in, "Name");
    FOR_EACH (image, images_listed(call))
        if (list_contains(get(image, "Parameters"), name))
            return OBJECT(
                "Parameter",
                OBJECT("Name", name, "Type", "String", "Value", get(image, "ImageId"), "Version", 1,
                       "DataType", "text", "LastModifiedDate", get(image, "CreationDate"), "ARN",
                       text_printf("arn:%s:ssm:%s::parameter%s", call_partition(call), call->region, name)));
    return call_fail(call, "ParameterNotFound", "%s", "");
}

static const struct action ssm_actions[] = {
    { "GetParameter", get_parameter },
    { 0 },
};

const struct service ssm_service = { .name = "ssm",
                                     .actions = (const struct action *const[]){ ssm_actions, NULL } };
