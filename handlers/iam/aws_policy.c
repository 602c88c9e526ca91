/* AWS's managed policies. Any such ARN exists, and its document is a placeholder that denies all. */
#include "base/digest.h"
#include "handlers/iam/iam.h"

#include <string.h>

#define PUBLISHED "2015-02-06T00:00:00.000Z"

/* Those that configurations commonly look up by name. */
static const char *const well_known[] = {
    "AdministratorAccess",
    "AmazonDynamoDBFullAccess",
    "AmazonEC2ContainerRegistryReadOnly",
    "AmazonEC2FullAccess",
    "AmazonEC2ReadOnlyAccess",
    "AmazonS3FullAccess",
    "AmazonS3ReadOnlyAccess",
    "AmazonSSMFullAccess",
    "AmazonSSMManagedInstanceCore",
    "AmazonSSMReadOnlyAccess",
    "CloudWatchAgentServerPolicy",
    "PowerUserAccess",
    "ReadOnlyAccess",
    "SecurityAudit",
    "service-role/AmazonEC2ContainerServiceforEC2Role",
    "service-role/AmazonEC2RoleforSSM",
};

static const char *arn_prefix(const struct call *call)
{
    return text_printf("arn:%s:iam::aws:policy/", call_partition(call));
}

json_t *aws_policy(struct call *call, const char *arn)
{
    if (!text_starts(arn, arn_prefix(call)) || text_ends(arn, "/"))
        return NULL;
    const char *path = strchr(arn, '/'), *name = strrchr(arn, '/') + 1;
    json_t *document =
        OBJECT("Version", "2012-10-17", "Statement",
               ARRAY(OBJECT("Sid", "Placeholder", "Effect", "Deny", "Action", "*", "Resource", "*")));
    json_t *version = OBJECT("VersionId", "v1", "Document", to_text(document), "CreateDate", PUBLISHED);
    return OBJECT("Arn", arn, "PolicyName", name, "Path", text_slice(path, (size_t)(name - path)), "UniqueId",
                  text_printf("ANPA0%016lX", digest_number(path)), "CreateDate", PUBLISHED,
                  "DefaultVersionId", "v1", "Versions", ARRAY(version));
}

json_t *aws_policies(struct call *call)
{
    json_t *policies = json_array();
    for (size_t i = 0; i < COUNT_OF(well_known); i++)
        push(policies, aws_policy(call, text_printf("%s%s", arn_prefix(call), well_known[i])));
    return policies;
}
