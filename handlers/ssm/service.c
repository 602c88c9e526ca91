#include "handlers/ssm/ssm.h"

extern const struct action parameter_actions[], parameter_read_actions[], parameter_tag_actions[];

const struct service ssm_service = {
    .name = "ssm",
    .actions = (const struct action *const[]){ parameter_actions, parameter_read_actions,
                                               parameter_tag_actions, NULL },
    .types = (const struct resource_type *const[]){ &parameter_type, NULL },
};
