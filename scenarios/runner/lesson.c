#include "scenarios/runner/lesson.h"

#include "base/text.h"
#include "base/timestamp.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SECONDS_BETWEEN_LOG_LINES 10
#define ERASE_LINE "\r\033[K"

void lesson_clear_progress(struct lesson *lesson)
{
    if (lesson->status_is_up)
        fputs(ERASE_LINE, stderr);
    lesson->status_is_up = false;
}

static void print_line(struct lesson *lesson, enum colour colour, const char *indent, const char *text)
{
    const char *line =
        *text ? text_printf("%s%s", indent, text_printable(text_replace(text, "\t", " "))) : "";
    lesson_clear_progress(lesson);
    buffer_printf(&lesson->transcript, "%s\n", line);
    lesson->after_blank = !*line;
    if (lesson->out) {
        fprintf(lesson->out, "%s\n", paint(stdout, colour, line));
        fflush(lesson->out);
    }
}

void lesson_say(struct lesson *lesson, enum colour colour, const char *indent, const char *text)
{
    FOR_EACH (line, text_lines(text))
        print_line(lesson, colour, indent, str(line));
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

void lesson_quote(struct lesson *lesson, const json_t *lines)
{
    FOR_EACH (line, lines)
        print_line(lesson, colour_of(str(line)), "    ", str(line));
}

void lesson_break(struct lesson *lesson)
{
    if (!lesson->after_blank)
        print_line(lesson, PLAIN, "", "");
}

void lesson_begin_step(struct lesson *lesson, const char *step)
{
    lesson->step = step;
    lesson->step_began = stopwatch();
    lesson->seconds_shown = 0;
}

/* Terraform's latest "ADDRESS: Creating..." line, if its output ends with one. */
static const char *latest_activity(const char *output)
{
    const char *end = output + strlen(output), *start = end - (end > output);
    while (start > output && start[-1] != '\n')
        start--;
    return strstr(start, "...") ? text_trim(start) : NULL;
}

void lesson_progress(void *context, const char *output_so_far)
{
    struct lesson *lesson = context;
    bool is_live = isatty(STDERR_FILENO) && !text_is(getenv("TERM"), "dumb");
    int seconds = (int)(stopwatch() - lesson->step_began);
    if (!lesson->shows_progress ||
        seconds < lesson->seconds_shown + (is_live ? 1 : SECONDS_BETWEEN_LOG_LINES))
        return;
    lesson->seconds_shown = seconds;

    const char *activity = latest_activity(output_so_far);
    const char *status =
        text_printf("    [%d s] %s", seconds, text_printable(activity ? activity : lesson->step));
    if (is_live)
        fprintf(stderr, ERASE_LINE "%s", paint(stderr, DIM, text_clip(status, terminal_columns(stderr) - 1)));
    else
        fprintf(stderr, "%s\n", status);
    lesson->status_is_up = is_live;
}
