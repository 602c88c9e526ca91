#include "base/wildcard.h"

#include "base/memory.h"

#include <string.h>

bool wildcard_is_literal(const char *pattern)
{
    return !strpbrk(pattern, "*?\\");
}

static bool starts_character(char byte)
{
    return (byte & 0xC0) != 0x80;
}

/* reached[i] says that the pattern so far can match the first i bytes. Each of these three moves
 * it on by one element of the pattern. */

static void match_any_run(bool *reached, const char *text, size_t length)
{
    bool open = false;
    for (size_t i = 0; i <= length; i++) {
        open |= reached[i];
        reached[i] = open && starts_character(text[i]);
    }
}

static void match_zero_or_one(bool *reached, const char *text, size_t length)
{
    for (size_t end = length, start = length; start--;) {
        if (starts_character(text[start])) {
            reached[end] |= reached[start];
            end = start;
        }
    }
}

static bool match_byte(bool *reached, const char *text, size_t length, char byte)
{
    bool any = false;
    for (size_t i = length; i > 0; i--)
        any |= reached[i] = reached[i - 1] && text[i - 1] == byte;
    reached[0] = false;
    return any;
}

bool wildcard_matches(const char *pattern, const char *text)
{
    if (wildcard_is_literal(pattern))
        return strcmp(pattern, text) == 0;

    struct arena_mark mark = arena_mark();
    size_t length = strlen(text);
    bool *reached = arena_zeroed(length + 1), possible = true;
    reached[0] = true;
    for (; *pattern && possible; pattern++) {
        if (*pattern == '*') {
            match_any_run(reached, text, length);
        } else if (*pattern == '?') {
            match_zero_or_one(reached, text, length);
        } else {
            pattern += *pattern == '\\' && pattern[1] && strchr("*?\\", pattern[1]);
            possible = match_byte(reached, text, length, *pattern);
        }
    }
    bool matched = reached[length];
    arena_release(mark);
    return matched;
}
