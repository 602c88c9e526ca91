#include "base/json.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define LONGEST_STEP 96

void (*json_on_read)(const void *member_or_container);

void json_note_taken(const json_t *value)
{
    if (json_on_read && (json_is_object(value) || json_is_array(value)))
        json_on_read(value);
}

/* Returns the member name that starts the path, and moves past it. Most paths are one name, which needs no
 * copy in `room`. */
static const char *read_name(const char **path, char room[LONGEST_STEP])
{
    const char *name = *path;
    size_t length = MIN(strcspn(name, ".["), LONGEST_STEP - 1);
    *path += length;
    if (!**path)
        return name;
    *(char *)mempcpy(room, name, length) = '\0';
    return room;
}

/* Follows the path until it ends or reaches "[]". */
static json_t *follow(const json_t *root, const char **path)
{
    json_t *value = (json_t *)root;
    const char *at = *path;
    while (value && *at && !(at[0] == '[' && at[1] == ']')) {
        if (*at == '[') {
            char *end;
            value = json_array_get(value, strtoul(at + 1, &end, 10));
            at = end + (*end == ']');
            continue;
        }
        char room[LONGEST_STEP];
        at += *at == '.';
        void *member = json_object_iter_at(value, read_name(&at, room));
        if (member && json_on_read)
            json_on_read(member);
        value = json_object_iter_value(member);
    }
    *path = at;
    return value;
}

json_t *get(const json_t *root, const char *path)
{
    return follow(root, &path);
}

static void collect_into(json_t *found, const json_t *root, const char *path)
{
    json_t *value = follow(root, &path);
    if (!*path) {
        json_array_append(found, value); /* push() would count as taking it */
        return;
    }
    FOR_EACH (element, value)
        collect_into(found, element, path + strlen("[]"));
}

json_t *collect(const json_t *root, const char *path)
{
    json_t *found = json_array();
    collect_into(found, root, path);
    return found;
}

const char *str(const json_t *value)
{
    const char *text = json_string_value(value);
    return text ? text : "";
}

const char *to_json(const json_t *value, size_t flags)
{
    json_note_taken(value);
    const char *text = value ? json_dumps(value, flags | JSON_ENCODE_ANY) : NULL;
    return text ? text : "";
}

json_t *json_outlive(struct arena_mark mark, const json_t *value)
{
    char *text = value ? heap_copy(to_json(value, JSON_COMPACT)) : NULL;
    arena_release(mark);
    json_t *copy = text ? json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL) : NULL;
    free(text);
    return copy;
}

const char *to_text(const json_t *value)
{
    if (json_is_boolean(value))
        return json_is_true(value) ? "true" : "false";
    if (json_is_integer(value))
        return text_printf("%lld", json_integer_value(value));
    return json_is_string(value) ? str(value) : to_json(value, JSON_COMPACT | JSON_SORT_KEYS);
}

const char *get_str(const json_t *root, const char *path)
{
    return str(get(root, path));
}

const char *get_str_or(const json_t *root, const char *path, const char *fallback)
{
    const char *text = get_str(root, path);
    return *text ? text : fallback;
}

int64_t get_int_or(const json_t *root, const char *path, int64_t fallback)
{
    const json_t *value = get(root, path);
    return json_is_integer(value) ? json_integer_value(value) : fallback;
}

int64_t get_int(const json_t *root, const char *path)
{
    return get_int_or(root, path, 0);
}

bool get_bool_or(const json_t *root, const char *path, bool fallback)
{
    const json_t *value = get(root, path);
    return json_is_boolean(value) ? json_is_true(value) : fallback;
}

bool get_bool(const json_t *root, const char *path)
{
    return get_bool_or(root, path, false);
}

bool has(const json_t *root, const char *path)
{
    const json_t *value = get(root, path);
    return json_is_number(value) || json_is_boolean(value) || json_string_length(value) ||
           json_array_size(value) || json_object_size(value);
}

bool is(const json_t *root, const char *path, const char *text)
{
    return text_is(json_string_value(get(root, path)), text);
}

size_t count(const json_t *root, const char *path)
{
    const json_t *value = get(root, path);
    return json_array_size(value) + json_object_size(value);
}

void set_value(json_t *root, const char *path, json_t *value)
{
    char room[LONGEST_STEP];
    const char *name = read_name(&path, room);
    while (*path == '.') {
        if (value && !json_is_object(json_object_get(root, name)))
            json_object_set_nocheck(root, name, json_object());
        root = json_object_get(root, name);
        path++;
        name = read_name(&path, room);
    }
    if (value)
        json_object_set_nocheck(root, name, value);
    else
        json_object_del(root, name);
}

void unset(json_t *root, const char *path)
{
    set_value(root, path, NULL);
}

json_t *list_at(json_t *root, const char *path)
{
    if (!json_is_array(get(root, path)))
        set(root, path, json_array());
    return get(root, path);
}

json_t *object_at(json_t *object, const char *name)
{
    if (!json_object_get(object, name))
        json_object_set(object, name, json_object());
    return json_object_get(object, name);
}

json_t *copy_of(const json_t *value)
{
    if (!json_is_array(value) && !json_is_object(value))
        return (json_t *)value;
    json_t *copy = json_is_array(value) ? json_array() : json_object();
    FOR_EACH (element, value)
        push(copy, copy_of(element));
    FOR_EACH_MEMBER (name, member, value)
        json_object_set_nocheck(copy, name, copy_of(member));
    return copy;
}

void overlay(json_t *to, const json_t *from)
{
    FOR_EACH_MEMBER (name, value, from) {
        if (json_is_object(value) && json_is_object(json_object_get(to, name)))
            overlay(json_object_get(to, name), value);
        else if (!json_is_string(value) || *str(value))
            json_object_set_nocheck(to, name, copy_of(value));
    }
}

void copy_members(json_t *to, const json_t *from, const char *paths)
{
    FOR_EACH (word, text_split(paths, " ")) {
        const char *path = str(word);
        if (!has(from, path))
            continue;
        if (json_is_object(get(to, path)))
            overlay(get(to, path), get(from, path));
        else
            set(to, path, copy_of(get(from, path)));
    }
}

json_t *list_find(const json_t *array, const char *path, const char *text)
{
    FOR_EACH (element, array)
        if (is(element, path, text))
            return element;
    return NULL;
}

bool list_contains(const json_t *array, const char *text)
{
    return list_find(array, "", text);
}

bool list_remove(json_t *array, const char *path, const char *text)
{
    size_t before = json_array_size(array);
    for (size_t i = before; i--;)
        if (is(json_array_get(array, i), path, text))
            json_array_remove(array, i);
    return json_array_size(array) < before;
}

void push_once(json_t *array, const char *text)
{
    if (!list_contains(array, text))
        push(array, text);
}

json_t *list_from(const json_t *array, size_t first)
{
    json_t *rest = json_array();
    for (size_t i = first; i < json_array_size(array); i++)
        push(rest, json_array_get(array, i));
    return rest;
}

json_t *list_before(const json_t *array, size_t end)
{
    json_t *start = json_array();
    for (size_t i = 0; i < end && i < json_array_size(array); i++)
        push(start, json_array_get(array, i));
    return start;
}

json_t *list_abridged(const json_t *strings, size_t most)
{
    json_t *shown = list_before(strings, most);
    if (json_array_size(strings) > most)
        push(shown, text_printf("and %zu more", json_array_size(strings) - most));
    return shown;
}

struct sortable {
    json_t *element;
    const char *text;
    int64_t number;
    size_t position;
};

static int compare_sortables(const void *left, const void *right)
{
    const struct sortable *a = left, *b = right;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    int order = strcmp(a->text, b->text);
    return order ? order : a->position < b->position ? -1 : 1;
}

json_t *list_sorted(const json_t *array, const char *path)
{
    size_t size = json_array_size(array);
    struct sortable *items = arena_alloc(size * sizeof *items);
    for (size_t i = 0; i < size; i++) {
        json_t *element = json_array_get(array, i);
        items[i] = (struct sortable){ element, get_str(element, path), get_int(element, path), i };
    }
    qsort(items, size, sizeof *items, compare_sortables);

    json_t *sorted = json_array();
    for (size_t i = 0; i < size; i++)
        push(sorted, items[i].element);
    return sorted;
}

json_t *sorted_keys(const json_t *object)
{
    json_t *keys = json_array();
    FOR_EACH_MEMBER (name, value, object)
        push(keys, name);
    return list_sorted(keys, "");
}

json_t *sorted_keys_of_both(const json_t *one, const json_t *other)
{
    json_t *both = one ? json_copy((json_t *)one) : json_object();
    json_object_update(both, (json_t *)other);
    return sorted_keys(both);
}

json_t *object_of(const struct json_pair *pairs)
{
    json_t *object = json_object();
    for (; pairs->name; pairs++)
        if (pairs->value)
            json_object_set_nocheck(object, pairs->name, pairs->value);
    return object;
}

json_t *array_of(const struct json_pair *pairs)
{
    json_t *array = json_array();
    for (; pairs->name; pairs++)
        push(array, pairs->value);
    return array;
}

json_t *value_of_text(const char *text)
{
    return json_string_nocheck(text);
}

json_t *value_of_json(const json_t *value)
{
    json_note_taken(value);
    return (json_t *)value;
}

json_t *value_of_bool(bool value)
{
    return json_boolean(value);
}

json_t *value_of_int(int64_t value)
{
    return json_integer(value);
}

json_t *json_walk_members(struct json_walk *walk, const char **name)
{
    json_t *object = (json_t *)walk->container;
    if (!walk->key && json_is_object(object))
        json_note_taken(object);
    void *member = walk->key ? json_object_iter_next(object, json_object_key_to_iter(walk->key))
                             : json_object_iter(object);
    *name = walk->key = json_object_iter_key(member);
    return json_object_iter_value(member);
}
