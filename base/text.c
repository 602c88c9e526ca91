#include "base/text.h"

#include "base/buffer.h"
#include "base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <event2/http.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

char *text_vprintf(const char *format, va_list arguments)
{
    char small[256];
    va_list again;
    va_copy(again, arguments);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the caller started it */
    size_t length = (size_t)vsnprintf(small, sizeof small, format, again);
    va_end(again);
    if (length < sizeof small)
        return text_slice(small, length);

    char *text = arena_alloc(length + 1);
    vsnprintf(text, length + 1, format, arguments); /* NOLINT(clang-analyzer-valist.Uninitialized) */
    return text;
}

char *text_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vprintf(format, arguments);
    va_end(arguments);
    return text;
}

char *text_slice(const char *start, size_t length)
{
    char *text = memcpy(arena_alloc(length + 1), start, length);
    text[length] = '\0';
    return text;
}

char *text_copy(const char *text)
{
    return text_slice(text, strlen(text));
}

char *text_concat_all(const char *const *texts)
{
    size_t size = 1;
    for (const char *const *text = texts; *text; text++)
        size += strlen(*text);
    char *whole = arena_alloc(size), *end = whole;
    *end = '\0';
    for (const char *const *text = texts; *text; text++)
        end = stpcpy(end, *text);
    return whole;
}

char *text_lower(const char *text)
{
    char *lower = text_copy(text);
    for (char *c = lower; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return lower;
}

const char *text_folded(const char *text)
{
    const char *at = text;
    while (*at && isascii((unsigned char)*at))
        at++;
    if (!*at) /* a search folds every value of every record */
        return text_lower(text);
    size_t length;
    uint8_t *folded = u8_casefold((const uint8_t *)text, strlen(text), NULL, UNINORM_NFC, NULL, &length);
    const char *copy = folded ? text_slice((const char *)folded, length) : text;
    free(folded);
    return copy;
}

char *text_upper(const char *text)
{
    char *upper = text_copy(text);
    for (char *c = upper; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return upper;
}

char *text_single_spaced(const char *text)
{
    return text_join(text_split(text, " \t\r\n"), " ");
}

const char *text_without_mark(const char *text)
{
    static const char mark[] = "\xEF\xBB\xBF";
    return text_starts(text, mark) ? text + strlen(mark) : text;
}

char *text_percent_encoded(const char *text)
{
    char *encoded = evhttp_encode_uri(text), *copy = text_copy(encoded);
    free(encoded);
    return copy;
}

char *text_trim(const char *text)
{
    text += strspn(text, " \t\r\n");
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return text_slice(text, length);
}

char *text_replace(const char *text, const char *old, const char *replacement)
{
    struct buffer out = { 0 };
    for (const char *found; *old && (found = strstr(text, old)); text = found + strlen(old)) {
        buffer_add(&out, text, (size_t)(found - text));
        buffer_add_text(&out, replacement);
    }
    buffer_add_text(&out, text);
    return buffer_finish(&out);
}

json_t *text_split(const char *text, const char *separators)
{
    json_t *parts = json_array();
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        json_array_append(parts, json_stringn_nocheck(text, length));
        text += length;
    }
    return parts;
}

json_t *text_lines(const char *text)
{
    json_t *lines = json_array();
    while (*text) {
        size_t length = strcspn(text, "\r\n");
        json_array_append(lines, json_stringn_nocheck(text, length));
        text += length;
        text += *text == '\r';
        text += *text == '\n';
    }
    return lines;
}

char *text_join(const json_t *strings, const char *separator)
{
    struct buffer out = { 0 };
    for (size_t i = 0; i < json_array_size(strings); i++) {
        const json_t *part = json_array_get(strings, i);
        buffer_add_text(&out, i ? separator : "");
        buffer_add(&out, json_string_value(part), json_string_length(part));
    }
    return buffer_finish(&out);
}

bool text_is(const char *a, const char *b)
{
    return a && b && *a == *b && strcmp(a, b) == 0;
}

bool text_starts(const char *text, const char *prefix)
{
    return text && prefix && strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends(const char *text, const char *suffix)
{
    return text && strlen(text) >= strlen(suffix) && text_is(text + strlen(text) - strlen(suffix), suffix);
}

bool text_among(const char *word, const char *choices)
{
    while (word && choices && *choices) {
        size_t length = strcspn(choices, " ");
        if (strncmp(word, choices, length) == 0 && !word[length])
            return true;
        choices += length + (choices[length] == ' ');
    }
    return false;
}

size_t text_place(const char *word, const char *const *names, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (text_is(word, names[i]))
            return i;
    return 0;
}

bool text_made_of(const char *text, const char *allowed)
{
    return text && *text && !text[strspn(text, allowed)];
}

size_t text_tally(const char *text, const char *wanted)
{
    size_t found = 0;
    for (; *text; text++)
        found += strchr(wanted, *text) != NULL;
    return found;
}

bool text_to_int(const char *text, int64_t least, int64_t most, int64_t *value)
{
    if (!text || !text_made_of(text + (*text == '-'), DIGITS))
        return false;
    errno = 0;
    *value = strtoll(text, NULL, 10);
    return !errno && *value >= least && *value <= most;
}

bool text_is_clean(const char *bytes, size_t length)
{
    for (size_t at = 0; at < length;) {
        ucs4_t c;
        int size = u8_mbtoucr(&c, (const uint8_t *)bytes + at, length - at);
        if (size < 0 || (c < ' ' && c != '\t' && c != '\n' && c != '\r') || c == 0xFFFE || c == 0xFFFF)
            return false;
        at += (size_t)size;
    }
    return true;
}

static size_t plain_ascii_length(const char *text)
{
    size_t length = 0;
    while (text[length] >= ' ' && text[length] <= '~')
        length++;
    return length;
}

char *text_printable(const char *text)
{
    struct buffer out = { 0 };
    for (const char *end = text + strlen(text); text < end;) {
        size_t plain = plain_ascii_length(text);
        buffer_add(&out, text, plain);
        if ((text += plain) == end)
            break;

        ucs4_t c;
        int size = u8_mbtoucr(&c, (const uint8_t *)text, (size_t)(end - text));
        if (size < 0)
            buffer_printf(&out, "\\x%02x", (unsigned char)*text);
        else if (c == '\n' || c == '\r' || c == '\t')
            buffer_add_text(&out, c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t");
        else if (uc_is_cntrl(c) || uc_is_property_bidi_control(c) || c == 0xFFFE || c == 0xFFFF)
            buffer_printf(&out, "\\u%04x", c);
        else
            buffer_add(&out, text, (size_t)size);
        text += size < 0 ? 1 : size;
    }
    return buffer_finish(&out);
}

size_t text_characters(const char *text)
{
    return u8_mbsnlen((const uint8_t *)text, strlen(text));
}

int text_width(const char *text)
{
    return u8_strwidth((const uint8_t *)text, "UTF-8");
}

const char *text_clip(const char *text, int columns)
{
    if (text_width(text) <= columns)
        return text;

    const uint8_t *end = (const uint8_t *)text, *next;
    for (ucs4_t c; (next = u8_next(&c, end)) && (columns -= uc_width(c, "UTF-8")) > 0;)
        end = next;
    return text_printf("%.*s…", (int)((const char *)end - text), text);
}
