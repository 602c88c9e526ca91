#include "base/timestamp.h"

#include "base/text.h"

#include <string.h>
#include <time.h>

#define LONGEST_TEXT 64

const char *timestamp_format(int64_t time, const char *format)
{
    char text[LONGEST_TEXT] = "";
    struct tm parts;
    if (gmtime_r(&(time_t){ time }, &parts))
        strftime(text, sizeof text, format, &parts);
    return text_copy(text);
}

const char *timestamp_text(int64_t time)
{
    /* A call asks for the same second several times, and so do its neighbours. */
    static int64_t last_time;
    static char last_text[LONGEST_TEXT];
    if (!*last_text || time != last_time)
        stpcpy(last_text, timestamp_format(time, "%Y-%m-%dT%H:%M:%S.000Z"));
    last_time = time;
    return text_copy(last_text);
}

const char *timestamp_for_people(const char *text)
{
    int64_t time;
    return timestamp_parse(text, &time) ? timestamp_format(time, "%Y-%m-%d %H:%M:%S") : "";
}

bool timestamp_parse(const char *text, int64_t *time)
{
    struct tm parts = { 0 };
    const char *rest = strptime(text, "%Y-%m-%d", &parts);
    if (rest && *rest)
        rest = strptime(rest, "T%H:%M:%S", &parts);
    if (rest && *rest == '.')
        rest += 1 + strspn(rest + 1, DIGITS);
    if (rest && *rest)
        rest = strptime(rest, "%z", &parts);
    if (!rest || *rest)
        return false;

    int64_t offset = parts.tm_gmtoff;
    int day = parts.tm_mday;
    *time = timegm(&parts) - offset;
    return parts.tm_mday == day; /* timegm() turns 30 February into a day in March */
}

bool timestamp_parse_http(const char *text, int64_t *time)
{
    struct tm parts = { 0 };
    if (!strptime(text, HTTP_DATE, &parts))
        return false;
    *time = timegm(&parts);
    return true;
}

bool duration_parse(const char *text, int64_t *seconds)
{
    static const char units[] = "smhd";
    static const int64_t unit_seconds[] = { 1, MINUTE, HOUR, DAY };

    if (text_to_int(text, 0, INT32_MAX, seconds))
        return true;
    *seconds = 0;
    do {
        int64_t amount;
        size_t digits = strspn(text, DIGITS);
        const char *unit = text[digits] ? strchr(units, text[digits]) : NULL;
        if (!unit || !text_to_int(text_slice(text, digits), 0, INT32_MAX, &amount))
            return false;
        *seconds += amount * unit_seconds[unit - units];
        text += digits + 1;
    } while (*text && *seconds <= INT32_MAX);
    return *seconds <= INT32_MAX;
}

double stopwatch(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
