#include "store/names.h"

#include "base/text.h"
#include "store/raw.h"

#include <string.h>

#define STEP 256
/* Follows a step that leads to a further level, which then sorts just after a name that ends there. */
#define GOES_ON "\x01"

/* The level that holds what follows this beginning. */
static const char *level_key(struct names names, const char *beginning)
{
    return term_key(names.collection, names.set, beginning);
}

static bool goes_on(const char *text)
{
    return strnlen(text, STEP + 1) > STEP;
}

static const char *first_step(const char *rest)
{
    return goes_on(rest) ? text_printf("%.*s" GOES_ON, STEP, rest) : rest;
}

/* Returns the key of the name's last step. Each step before that counts the names that pass through it. */
static const char *count_along(struct names names, const char *name, int amount)
{
    for (size_t at = 0;; at += STEP) {
        const char *key = text_concat(level_key(names, text_slice(name, at)), first_step(name + at));
        if (!goes_on(name + at))
            return key;
        tally_add(key, amount);
    }
}

void names_replace(struct names names, const char *old, const char *new, const char *note)
{
    bool stays = text_is(old, new);
    if (old && !stays)
        store_delete(TABLE_INDEX, count_along(names, old, -1));
    if (new)
        store_put_raw(TABLE_INDEX, count_along(names, new, !stays), bytes_of(""), bytes_of(note));
}

struct level {
    struct names names;
    const char *beginning, *from;
    name_visitor *visit;
    void *context;
};

static bool visit_level(struct level level);

static bool visit_step(void *context, const char *step, struct bytes note)
{
    struct level level = *(struct level *)context;
    const char *name =
        *level.beginning || goes_on(step) ? text_printf("%s%.*s", level.beginning, STEP, step) : step;
    if (!goes_on(step))
        return level.visit(level.context, name, text_slice((const char *)note.data, note.length));
    level.beginning = name;
    level.from = text_is(step, first_step(level.from)) ? level.from + STEP : "";
    return visit_level(level);
}

static bool visit_level(struct level level)
{
    return store_visit_raw(TABLE_INDEX, level_key(level.names, level.beginning), first_step(level.from),
                           visit_step, &level);
}

void names_visit(struct names names, const char *from, name_visitor *visit, void *context)
{
    visit_level((struct level){ names, "", from, visit, context });
}

static bool take_first(void *first, const char *name, UNUSED const char *note)
{
    *(const char **)first = name;
    return false;
}

const char *names_seek(struct names names, const char *from)
{
    const char *first = NULL;
    names_visit(names, from, take_first, &first);
    return first;
}
