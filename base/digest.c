#include "base/digest.h"

#include "base/memory.h"
#include "base/text.h"

#include <nettle/base16.h>
#include <nettle/base64.h>
#include <nettle/nettle-meta.h>
#include <string.h>

struct bytes bytes_of(const char *text)
{
    return (struct bytes){ (const uint8_t *)text, strlen(text) };
}

static struct bytes digest_with(const struct nettle_hash *hash, struct bytes input)
{
    void *context = arena_alloc(hash->context_size);
    uint8_t *digest = arena_alloc(hash->digest_size);
    hash->init(context);
    hash->update(context, input.length, input.data);
    hash->digest(context, hash->digest_size, digest);
    return (struct bytes){ digest, hash->digest_size };
}

struct bytes digest_md5(struct bytes input)
{
    return digest_with(&nettle_md5, input);
}

struct bytes digest_sha1(struct bytes input)
{
    return digest_with(&nettle_sha1, input);
}

struct bytes digest_sha256(struct bytes input)
{
    return digest_with(&nettle_sha256, input);
}

uint64_t digest_number(const char *text)
{
    struct bytes digest = digest_sha256(bytes_of(text));
    uint64_t number = 0;
    for (size_t i = 0; i < sizeof number; i++)
        number = number << 8 | digest.data[i];
    return number;
}

const char *digest_name(const char *text)
{
    return bytes_to_hex((struct bytes){ digest_sha256(bytes_of(text)).data, 16 });
}

const char *digest_uuid(const char *text)
{
    const char *hex = digest_name(text);
    return text_printf("%.8s-%.4s-4%.3s-a%.3s-%.12s", hex, hex + 8, hex + 13, hex + 17, hex + 20);
}

const char *bytes_to_hex(struct bytes input)
{
    char *text = arena_zeroed(BASE16_ENCODE_LENGTH(input.length) + 1);
    base16_encode_update(text, input.length, input.data);
    return text;
}

const char *bytes_to_base64(struct bytes input)
{
    char *text = arena_zeroed(BASE64_ENCODE_RAW_LENGTH(input.length) + 1);
    base64_encode_raw(text, input.length, input.data);
    return text;
}

struct bytes bytes_from_base64(const char *text)
{
    size_t length = BASE64_DECODE_LENGTH(strlen(text));
    uint8_t *data = arena_zeroed(length + 1);
    struct base64_decode_ctx context;
    base64_decode_init(&context);
    if (!base64_decode_update(&context, &length, data, strlen(text), text) || !base64_decode_final(&context))
        return (struct bytes){ 0 };
    return (struct bytes){ data, length };
}
