/* UTF-8 strings. Results live in the arena. The predicates take NULL and answer false. */
#pragma once

#include "base/base.h"

#include <jansson.h>
#include <stdarg.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"
#define LOWERCASE "abcdefghijklmnopqrstuvwxyz"
#define ALPHANUMERICS DIGITS LOWERCASE "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

char *text_printf(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
char *text_vprintf(const char *format, va_list arguments) __attribute__((returns_nonnull));
char *text_slice(const char *start, size_t length) __attribute__((returns_nonnull));
char *text_copy(const char *text);
/* The texts, one after another. It is for what runs in every call, where printf's cost shows. */
#define text_concat(...) text_concat_all((const char *const[]){ __VA_ARGS__, NULL })
char *text_concat_all(const char *const *texts) __attribute__((returns_nonnull));
char *text_lower(const char *text);
char *text_upper(const char *text);
/* For comparing without regard to letter case, in any script. */
const char *text_folded(const char *text);
char *text_trim(const char *text);
/* Its words on one line, with one space between each two. */
char *text_single_spaced(const char *text);
/* What follows a UTF-8 byte order mark, or else all of it. */
const char *text_without_mark(const char *text);
/* With every byte but letters, digits and -._~ as %XX. */
char *text_percent_encoded(const char *text);
char *text_replace(const char *text, const char *old, const char *replacement);
/* An array of the non-empty runs between any of the separator characters. */
json_t *text_split(const char *text, const char *separators);
/* An array of lines, empty ones included, without their line ends. */
json_t *text_lines(const char *text);
char *text_join(const json_t *strings, const char *separator);

bool text_is(const char *a, const char *b);
bool text_starts(const char *text, const char *prefix);
bool text_ends(const char *text, const char *suffix);
/* Whether the word is one of the space-separated choices. */
bool text_among(const char *word, const char *choices);
/* The word's place among the names, any of which may be NULL; or 0 if it is not there. This reads an
 * enum whose zero stands for "none". */
size_t text_place(const char *word, const char *const *names, size_t length);
/* Whether the text is not empty and has only the allowed characters. */
bool text_made_of(const char *text, const char *allowed);
/* How many of the text's bytes are among these. */
size_t text_tally(const char *text, const char *wanted);
/* Reads a whole decimal number that lies within the bounds. */
MUST_CHECK bool text_to_int(const char *text, int64_t least, int64_t most, int64_t *value);

/* Whether the bytes are UTF-8 that XML can carry. Text is checked once, where it enters. */
bool text_is_clean(const char *bytes, size_t length);
/* One line that cannot steer a terminal: controls and bad bytes become visible escapes. */
char *text_printable(const char *text);
size_t text_characters(const char *text);
/* Terminal columns, counting East Asian wide characters twice. */
int text_width(const char *text);
/* The text, cut with an ellipsis if it is wider than that. */
const char *text_clip(const char *text, int columns);
