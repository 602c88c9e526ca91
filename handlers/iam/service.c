#include "handlers/iam/iam.h"

extern const struct action entity_tag_actions[], instance_profile_actions[], policy_actions[], role_actions[],
    role_policy_actions[];

const struct service iam_service = {
    .name = "iam",
    .actions = (const struct action *const[]){ role_actions, role_policy_actions, policy_actions,
                                               instance_profile_actions, entity_tag_actions, NULL },
    .types = (const struct resource_type *const[]){ &role_type, &policy_type, &instance_profile_type, NULL },
};
