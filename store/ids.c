#include "store/ids.h"

#include "base/digest.h"
#include "base/text.h"

static int64_t current_seed;

void ids_seed(int64_t seed)
{
    current_seed = seed;
}

uint64_t ids_hash(const char *region, const char *text)
{
    return digest_number(text_printf("%ld %s %s", current_seed, region, text));
}

const char *ids_format(const char *prefix, uint64_t hash)
{
    return text_printf("%s0%016lx", prefix, hash);
}

uint64_t ids_occurrence_hash(struct shelf shelf, const char *identity, int64_t occurrence)
{
    return ids_hash(shelf.region, text_printf("%s %ld %s", shelf.type, occurrence, identity));
}

int64_t ids_count_occurrence(struct shelf shelf, const char *identity)
{
    const char *name = text_printf("%s %.16s", shelf.type, digest_name(identity));
    shelf.type = OCCURRENCES_TYPE;
    int64_t earlier = get_int(record_get(shelf, name), "");
    record_replace(shelf, name, (struct indexed){ 0 }, (struct indexed){ json_integer(earlier + 1), NULL });
    return earlier;
}
