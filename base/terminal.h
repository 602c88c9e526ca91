/* Colour, which appears only on a terminal and never with NO_COLOR. */
#pragma once

#include "base/base.h"

#include <stdio.h>

enum colour {
    PLAIN = 0,
    BOLD = 1,
    DIM = 2,
    RED = 31,
    GREEN = 32,
    YELLOW = 33,
    MAGENTA = 35,
    CYAN = 36,
};

bool terminal_has_colour(FILE *stream);
/* The text, coloured if the stream takes it. Users' text goes through text_printable() first. */
const char *paint(FILE *stream, enum colour colour, const char *text);
/* The stream's width, or 100 if it is not a terminal. */
int terminal_columns(FILE *stream);
