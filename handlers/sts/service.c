/* STS. Credentials are never checked: the access key only chooses the account. */
#include "handlers/service.h"

static json_t *get_caller_identity(struct call *call, UNUSED const json_t *in)
{
    return OBJECT("Account", call->account, "UserId", call->account, "Arn", call_arn(call, "iam", "root"));
}

static const struct action sts_actions[] = {
    { "GetCallerIdentity", get_caller_identity },
    { 0 },
};

const struct service sts_service = { .name = "sts",
                                     .actions = (const struct action *const[]){ sts_actions, NULL } };
