#include "handlers/iam/iam.h"

static void complete_profile(struct call *call, json_t *view)
{
    json_t *roles = ARRAY(entity_find(call, &role_type, get_str(view, "RoleName")));
    set(view, "Roles", entity_views(call, &role_type, roles, NULL));
    set(view, "Arn", entity_arn(call, &instance_profile_type, view));
    set(view, "InstanceProfileId", get(view, "UniqueId"));
}

const struct resource_type instance_profile_type = {
    .name = "instance-profile",
    .id_member = "InstanceProfileName",
    .name_member = "InstanceProfileName",
    .not_found = "NoSuchEntity",
    .global = true,
    .indexes = INDEXES("FoldedName", "RoleName"),
    .complete = complete_profile,
};

static json_t *create_instance_profile(struct call *call, const json_t *in)
{
    json_t *profile = entity_new(call, &instance_profile_type, in, "AIPA");
    return profile ? OBJECT("InstanceProfile", resource_put_and_view(call, &instance_profile_type, profile))
                   : NULL;
}

static json_t *get_instance_profile(struct call *call, const json_t *in)
{
    json_t *profile = entity_get(call, &instance_profile_type, in);
    return profile ? OBJECT("InstanceProfile", resource_into_view(call, &instance_profile_type, profile))
                   : NULL;
}

static json_t *page_of_profiles(struct call *call, const json_t *profiles, const json_t *in)
{
    return entity_page(call, "InstanceProfiles", entity_views(call, &instance_profile_type, profiles, in),
                       in);
}

static json_t *list_instance_profiles(struct call *call, const json_t *in)
{
    return page_of_profiles(call, resources_with(call, &instance_profile_type, NULL, NULL), in);
}

static json_t *list_instance_profiles_for_role(struct call *call, const json_t *in)
{
    json_t *role = entity_get(call, &role_type, in);
    if (!role)
        return NULL;
    return page_of_profiles(
        call, resources_with(call, &instance_profile_type, "RoleName", get_str(role, "RoleName")), in);
}

static json_t *add_role_to_instance_profile(struct call *call, const json_t *in)
{
    json_t *profile = entity_get(call, &instance_profile_type, in);
    json_t *role = profile ? entity_get(call, &role_type, in) : NULL;
    if (!role)
        return NULL;
    if (has(profile, "RoleName"))
        return iam_fail(call, "LimitExceeded", "An instance profile holds only one role.");
    copy_members(profile, role, "RoleName");
    return resource_put_and_finish(call, &instance_profile_type, profile);
}

static json_t *remove_role_from_instance_profile(struct call *call, const json_t *in)
{
    json_t *profile = entity_get(call, &instance_profile_type, in);
    json_t *role = profile ? entity_get(call, &role_type, in) : NULL;
    if (!role)
        return NULL;
    if (!is(profile, "RoleName", get_str(role, "RoleName")))
        return iam_fail(call, "NoSuchEntity", "The role %s is not in the instance profile.",
                        get_str(in, "RoleName"));
    unset(profile, "RoleName");
    return resource_put_and_finish(call, &instance_profile_type, profile);
}

/* Instances that use it do not stand in the way: they go on naming it. */
static json_t *delete_instance_profile(struct call *call, const json_t *in)
{
    json_t *profile = entity_get(call, &instance_profile_type, in);
    if (!profile)
        return NULL;
    if (has(profile, "RoleName"))
        return iam_fail(call, "DeleteConflict",
                        "Cannot delete entity, must remove roles from instance profile first.");
    resource_drop(call, &instance_profile_type, profile);
    return call_done();
}

const struct action instance_profile_actions[] = {
    { "AddRoleToInstanceProfile", add_role_to_instance_profile },
    { "CreateInstanceProfile", create_instance_profile },
    { "DeleteInstanceProfile", delete_instance_profile },
    { "GetInstanceProfile", get_instance_profile },
    { "ListInstanceProfiles", list_instance_profiles },
    { "ListInstanceProfilesForRole", list_instance_profiles_for_role },
    { "RemoveRoleFromInstanceProfile", remove_role_from_instance_profile },
    { 0 },
};
