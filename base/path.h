/* Paths that people write, into Terraform's values or an API reply:
 *
 *     tags.Team    tags["a.b"]    root_block_device[0].iops    root_block_device.0.iops    ingress.#
 *
 * "#" counts elements. A list of Key and Value pairs, as AWS gives tags, reads like an object. */
#pragma once

#include "base/json.h"

/* The path's steps as an array of strings, or NULL with a problem. */
MUST_CHECK json_t *path_parse(const char *path);
/* The value there, or NULL with a problem that says what is there instead. */
MUST_CHECK json_t *path_resolve(const json_t *root, const char *path);
/* The name that the path starts with: "tags" of tags.Team. */
const char *path_head(const char *path);
/* The path of a member of the value at `path`. */
const char *path_child(const char *path, const char *name);
/* An object with one member for each scalar in the value, named by its path. */
json_t *path_flatten(const json_t *value);
/* An array of { path, from, to } for each scalar that differs; an absent side is left out. */
json_t *path_differences(const json_t *before, const json_t *after);
/* The same for two objects that are flat already. */
json_t *path_flat_differences(json_t *old, json_t *new);
