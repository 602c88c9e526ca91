/* Hashes and byte encodings, from Nettle. Results live in the arena. */
#pragma once

#include "base/base.h"

struct bytes {
    const uint8_t *data;
    size_t length;
};

struct bytes bytes_of(const char *text);
struct bytes digest_md5(struct bytes input);
struct bytes digest_sha1(struct bytes input);
struct bytes digest_sha256(struct bytes input);
/* The first 64 bits of the text's SHA-256. */
uint64_t digest_number(const char *text);
/* The first 128 bits of the text's SHA-256, in hex. */
const char *digest_name(const char *text);
/* The same, in the form of a UUID. */
const char *digest_uuid(const char *text);

const char *bytes_to_hex(struct bytes input);
const char *bytes_to_base64(struct bytes input);
/* `data` is NULL if the text is not base64. */
struct bytes bytes_from_base64(const char *text);
