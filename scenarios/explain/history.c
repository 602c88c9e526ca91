#include "scenarios/explain/history.h"

#include "base/text.h"
#include "scenarios/explain/coverage.h"

/* Attributes that name the records in which a Terraform resource lives. */
#define OWN_IDS                                                                               \
    "id key_pair_id primary_network_interface_id route_table_id security_group_id volume_id " \
    "allocation_id network_acl_id"

static json_t *event_of(const json_t *entry)
{
    json_t *event = json_object();
    copy_members(event, entry, "time actor by_hand action");
    return event;
}

/* Besides its own ID, a change concerns whatever shows the record as a part of itself. */
static json_t *ids_concerned(const json_t *change)
{
    json_t *ids = ARRAY(get(change, "id"));
    FOR_EACH (record, ARRAY(get(change, "before"), get(change, "after")))
        FOR_EACH (path, ARRAY("GroupId", "NetworkInterfaceId", "Attachment.InstanceId",
                              "Attachments[].InstanceId", "RoleName", "InstanceProfileName"))
            json_array_extend(ids, collect(record, str(path)));
    return ids;
}

static bool concerns(const json_t *entry, const json_t *attributes)
{
    if (text_among(get_str(entry, "action"), "Reset RestoreSnapshot"))
        return true;
    /* The journal knows IAM's resources by name. */
    json_t *own = text_split(text_starts(get_str(attributes, "arn"), "arn:aws:iam:") ? "name" : OWN_IDS, " ");
    FOR_EACH (change, get(entry, "changes")) {
        json_t *ids = ids_concerned(change);
        FOR_EACH (name, own)
            if (has(attributes, str(name)) && list_contains(ids, get_str(attributes, str(name))))
                return true;
    }
    return false;
}

json_t *history_of_drift(const json_t *journal, const json_t *attributes)
{
    json_t *events = json_array();
    for (size_t i = json_array_size(journal); i-- > 0;) {
        const json_t *entry = json_array_get(journal, i);
        /* Time only completes what somebody began. */
        if (is(entry, "action", "TimePassed") || !concerns(entry, attributes))
            continue;
        if (is(entry, "actor", "terraform"))
            return has(events, "") ? events : ARRAY(event_of(entry));
        json_array_insert(events, 0, event_of(entry));
    }
    return events;
}

static bool holds(const json_t *record, const char *destination)
{
    if (!destination)
        return record;
    FOR_EACH (route, get(record, "Routes"))
        if (text_is(route_destination(route), destination))
            return true;
    return false;
}

json_t *history_of_creation(const json_t *journal, const char *id, const char *destination)
{
    for (size_t i = json_array_size(journal); i-- > 0;) {
        const json_t *entry = json_array_get(journal, i),
                     *change = list_find(get(entry, "changes"), "id", id);
        if (holds(get(change, "after"), destination) && !holds(get(change, "before"), destination))
            return ARRAY(event_of(entry));
    }
    return json_array();
}
