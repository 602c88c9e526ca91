/* What a scenario prints. All text is made printable on its way out. */
#pragma once

#include "base/buffer.h"
#include "base/json.h"
#include "base/terminal.h"

struct narrator {
    FILE *out;                /* NULL keeps only the transcript; colour is stdout's either way */
    struct buffer transcript; /* the same without colour */
    bool shows_progress;      /* on stderr */
    bool after_blank, status_is_up;
    const char *step;
    double step_began;
    int seconds_shown;
};

/* Prints each line of the text after the indent. */
void narrator_say(struct narrator *narrator, enum colour colour, const char *indent, const char *text);
/* Prints a command's output, colouring the lines of a diff and the marked rows of a table. */
void narrator_quote(struct narrator *narrator, const json_t *lines);
/* An empty line, unless there just was one. */
void narrator_break(struct narrator *narrator);

/* Names the step that progress is reported for, and starts its clock. */
void narrator_begin_step(struct narrator *narrator, const char *step);
/* A process_watcher's function: keeps a status line on a terminal, else prints one now and then. */
void narrator_progress(void *narrator, const char *output_so_far);
void narrator_clear_progress(struct narrator *narrator);
