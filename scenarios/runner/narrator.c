#include "scenarios/runner/narrator.h"

#include "base/text.h"
#include "base/timestamp.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SECONDS_BETWEEN_LOG_LINES 10
#define ERASE_LINE "\r\033[K"

void narrator_clear_progress(struct narrator *narrator)
{
    if (narrator->status_is_up)
        fputs(ERASE_LINE, stderr);
    narrator->status_is_up = false;
}

static void print_line(struct narrator *narrator, enum colour colour, const char *indent, const char *text)
{
    const char *line =
        *text ? text_printf("%s%s", indent, text_printable(text_replace(text, "\t", " "))) : "";
    narrator_clear_progress(narrator);
    buffer_printf(&narrator->transcript, "%s\n", line);
    narrator->after_blank = !*line;
    if (narrator->out) {
        fprintf(narrator->out, "%s\n", paint(stdout, colour, line));
        fflush(narrator->out);
    }
}

void narrator_say(struct narrator *narrator, enum colour colour, const char *indent, const char *text)
{
    FOR_EACH (line, text_lines(text))
        print_line(narrator, colour, indent, str(line));
}

static enum colour colour_of(const char *line)
{
    const char *text = text_trim(line);
    if (text_starts(text, "- ") || text_starts(text, "-/+") || strstr(text, "# forces replacement"))
        return RED;
    if (text_starts(text, "~ ") || strstr(text, "   <- "))
        return YELLOW;
    return text_starts(text, "+ ") ? GREEN : PLAIN;
}

void narrator_quote(struct narrator *narrator, const json_t *lines)
{
    FOR_EACH (line, lines)
        print_line(narrator, colour_of(str(line)), "    ", str(line));
}

void narrator_break(struct narrator *narrator)
{
    if (!narrator->after_blank)
        print_line(narrator, PLAIN, "", "");
}

void narrator_begin_step(struct narrator *narrator, const char *step)
{
    narrator->step = step;
    narrator->step_began = stopwatch();
    narrator->seconds_shown = 0;
}

/* Terraform's latest "ADDRESS: Creating..." line, if its output ends with one. */
static const char *latest_activity(const char *output)
{
    const char *end = output + strlen(output), *start = end - (end > output);
    while (start > output && start[-1] != '\n')
        start--;
    return strstr(start, "...") ? text_trim(start) : NULL;
}

void narrator_progress(void *context, const char *output_so_far)
{
    struct narrator *narrator = context;
    bool is_live = isatty(STDERR_FILENO) && !text_is(getenv("TERM"), "dumb");
    int seconds = (int)(stopwatch() - narrator->step_began);
    if (!narrator->shows_progress ||
        seconds < narrator->seconds_shown + (is_live ? 1 : SECONDS_BETWEEN_LOG_LINES))
        return;
    narrator->seconds_shown = seconds;

    const char *activity = latest_activity(output_so_far);
    const char *status =
        text_printf("    [%d s] %s", seconds, text_printable(activity ? activity : narrator->step));
    if (is_live)
        fprintf(stderr, ERASE_LINE "%s", paint(stderr, DIM, text_clip(status, terminal_columns(stderr) - 1)));
    else
        fprintf(stderr, "%s\n", status);
    narrator->status_is_up = is_live;
}
