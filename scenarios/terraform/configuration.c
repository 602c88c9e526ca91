#include "scenarios/terraform/configuration.h"

#include "base/file.h"
#include "base/problem.h"
#include "base/text.h"

#include <string.h>

#define NAME_CHARACTERS ALPHANUMERICS "_-"
#define DEEPEST 200 /* bounds the recursion */

/* Each skip_ function returns the place after what it skips, which is at most the text's end. */
static const char *skip_expression(const char *at, const char *enders, int depth);

static const char *skip_comment(const char *at)
{
    if (*at == '#' || text_starts(at, "//"))
        return at + strcspn(at, "\n");
    if (!text_starts(at, "/*"))
        return at;
    const char *end = strstr(at + 2, "*/");
    return end ? end + 2 : at + strlen(at);
}

static const char *skip_blanks(const char *at)
{
    for (const char *before = NULL; at != before;) {
        before = at;
        at = skip_comment(at + strspn(at, " \t\r\n"));
    }
    return at;
}

static const char *skip_string(const char *at, int depth)
{
    for (at++; *at && *at != '"'; at += *at != '\0') {
        if (*at == '\\' || text_starts(at, "$${") || text_starts(at, "%%{"))
            at++;
        else if (text_starts(at, "${") || text_starts(at, "%{"))
            at = skip_expression(at + 2, "}", depth + 1);
    }
    return at + (*at != '\0');
}

static const char *skip_heredoc(const char *at)
{
    at += strspn(at, "<-");
    const char *marker = text_slice(at, strcspn(at, " \r\n"));
    for (at += strcspn(at, "\n"); *at;) {
        const char *line = at + 1;
        at = line + strcspn(line, "\n");
        if (text_is(text_trim(text_slice(line, (size_t)(at - line))), marker))
            break;
    }
    return at;
}

/* Stops at the first of the enders that is outside all brackets. */
static const char *skip_expression(const char *at, const char *enders, int depth)
{
    if (depth > DEEPEST)
        return at + strlen(at);
    for (int open = 0; *at && (open > 0 || !strchr(enders, *at));) {
        if (skip_comment(at) != at) {
            at = skip_comment(at);
        } else if (*at == '"') {
            at = skip_string(at, depth);
        } else if (text_starts(at, "<<")) {
            at = skip_heredoc(at);
        } else {
            open += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
            at++;
        }
    }
    return at;
}

static json_t *new_block(const char *type, const json_t *labels)
{
    return OBJECT("type", type, "labels", labels, "arguments", json_object(), "blocks", json_array());
}

static const char *read_labels(const char *at, json_t *labels)
{
    while (*at == '"' || strspn(at, NAME_CHARACTERS)) {
        const char *end = *at == '"' ? skip_string(at, 0) : at + strspn(at, NAME_CHARACTERS);
        push(labels, text_replace(text_slice(at, (size_t)(end - at)), "\"", ""));
        at = skip_blanks(end);
    }
    return at;
}

/* Reads up to and over the closing brace. */
static const char *read_body(const char *at, json_t *block, int depth)
{
    while (*(at = skip_blanks(at)) && *at != '}') {
        const char *name = text_slice(at, strspn(at, NAME_CHARACTERS));
        json_t *labels = json_array();
        at = read_labels(skip_blanks(at + strlen(name)), labels);
        if (*at == '=') {
            const char *value = skip_blanks(at + 1);
            at = skip_expression(value, "\n}", 0);
            json_object_set(get(block, "arguments"), name, VALUE(text_slice(value, (size_t)(at - value))));
        } else if (*at == '{' && depth < DEEPEST) {
            json_t *child = new_block(name, labels);
            push(get(block, "blocks"), child);
            at = read_body(at + 1, child, depth + 1);
        } else if (*at) {
            at++;
        }
    }
    return at + (*at != '\0');
}

static int label_count(const char *type)
{
    if (text_among(type, "resource data ephemeral"))
        return 2;
    return text_among(type, "provider module variable output");
}

/* In JSON a block cannot be told from an argument without its schema, so an object counts as both. */
static void read_json_blocks(json_t *blocks, const char *type, json_t *labels, const json_t *value,
                             int wanted)
{
    FOR_EACH (element, value)
        read_json_blocks(blocks, type, labels, element, wanted);
    if (!json_is_object(value))
        return;

    json_t *block = new_block(type, labels);
    FOR_EACH_MEMBER (name, member, value) {
        if (wanted) {
            json_t *longer = json_copy(labels);
            push(longer, name);
            read_json_blocks(blocks, type, longer, member, wanted - 1);
        } else {
            json_object_set(get(block, "arguments"), name, VALUE(to_json(member, 0)));
            read_json_blocks(get(block, "blocks"), name, json_array(), member, 0);
        }
    }
    if (!wanted)
        push(blocks, block);
}

static bool read_file(const char *path, json_t *module)
{
    if (text_ends(path, ".tf") || text_ends(path, ".tofu")) {
        const char *text = file_read(path, GIB);
        return text && read_body(text, module, 0);
    }
    if (!text_ends(path, ".tf.json") && !text_ends(path, ".tofu.json"))
        return true;
    json_t *document = file_read_json(path);
    FOR_EACH_MEMBER (type, value, document)
        read_json_blocks(get(module, "blocks"), type, json_array(), value, label_count(type));
    return document;
}

json_t *configuration_read(const char *folder)
{
    json_t *module = new_block("", NULL);
    FOR_EACH (name, folder_list(folder)) {
        const char *path = file_in(folder, str(name));
        if (*str(name) != '.' && file_exists(path) && !read_file(path, module))
            return NULL;
    }
    return get(module, "blocks");
}

json_t *configuration_read_root(const char *folder)
{
    if (!folder_exists(folder))
        return problem("%s is not a folder", folder);
    json_t *blocks = configuration_read(folder);
    if (blocks && !has(blocks, ""))
        return problem("%s holds no Terraform configuration", file_real_path(folder));
    return blocks;
}

json_t *configuration_modules(const char *data_folder)
{
    const char *path = file_in(data_folder, "modules/modules.json");
    json_t *manifest = file_exists(path) ? file_read_json(path) : json_object();
    return manifest ? collect(manifest, "Modules[]") : NULL;
}

const char *configuration_string(const json_t *block, const char *argument)
{
    const char *source = str(json_object_get(get(block, "arguments"), argument));
    return str(json_loads(source, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, NULL));
}
