#include "base/columns.h"

#include "base/buffer.h"
#include "base/text.h"

#define GAP 3

static const char *cell(const json_t *row, size_t column)
{
    return text_printable(str(json_array_get(row, column)));
}

static size_t longest_row(const json_t *rows)
{
    size_t longest = 0;
    FOR_EACH (row, rows)
        longest = count(row, "") > longest ? count(row, "") : longest;
    return longest;
}

json_t *columns_align(const json_t *rows)
{
    json_t *widths = json_array(), *lines = json_array();
    for (size_t column = 0, columns = longest_row(rows); column < columns; column++) {
        int widest = 0;
        FOR_EACH (row, rows) {
            int width = text_width(cell(row, column));
            widest = width > widest ? width : widest;
        }
        push(widths, widest);
    }
    FOR_EACH (row, rows) {
        struct buffer line = { 0 };
        int padding = 0;
        for (size_t column = 0; column < json_array_size(row); column++) {
            const char *text = cell(row, column);
            buffer_printf(&line, "%*s%s", padding, "", text);
            padding = (int)json_integer_value(json_array_get(widths, column)) - text_width(text) + GAP;
        }
        push(lines, buffer_finish(&line));
    }
    return lines;
}
