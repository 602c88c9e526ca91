#include "base/terminal.h"

#include "base/text.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

bool terminal_has_colour(FILE *stream)
{
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && !text_is(getenv("TERM"), "dumb") && isatty(fileno(stream));
}

const char *paint(FILE *stream, enum colour colour, const char *text)
{
    return colour && terminal_has_colour(stream) ? text_printf("\033[%dm%s\033[0m", colour, text) : text;
}

int terminal_columns(FILE *stream)
{
    struct winsize size;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 100;
}
