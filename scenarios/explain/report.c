#include "base/columns.h"
#include "base/terminal.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "scenarios/explain/explain.h"

#define WIDEST_VALUE 40

static const struct fate {
    const char *action, *words;
    enum colour colour;
} fates[] = {
    { "replace", "destroys and replaces it", RED },
    { "delete", "destroys it", RED },
    { "create", "creates it", GREEN },
    { "update", "changes it in place", YELLOW },
    { "import", "imports it", CYAN },
    { "move", "moves it to this address", CYAN },
    { "forget", "drops it from the state", CYAN },
    { "absorb", "only writes this into the state", CYAN },
};

static void print_history(const json_t *events, const char *lead)
{
    FOR_EACH (event, events)
        printf("%s%s  %s%s  %s\n", lead, timestamp_for_people(get_str(event, "time")),
               paint(stdout, MAGENTA, text_printable(get_str(event, "actor"))),
               get_bool(event, "by_hand") ? " (by hand)" : "", text_printable(get_str(event, "action")));
}

static void print_rows(const json_t *rows)
{
    json_t *table = ARRAY(ARRAY("attribute", "code", "state", "cloud"));
    FOR_EACH (row, rows) {
        json_t *cells = ARRAY(get(row, "attribute"));
        FOR_EACH (side, ARRAY("code", "state", "cloud")) {
            bool is_odd = is(row, "odd", str(side)) || is(row, "odd", "all");
            push(cells, text_printf("%s%s", text_clip(get_str_or(row, str(side), "-"), WIDEST_VALUE),
                                    is_odd ? " *" : ""));
        }
        if (has(row, "effect"))
            push(cells, text_printf("<- %s", text_replace(get_str(row, "effect"), "-", " ")));
        push(table, cells);
    }
    FOR_EACH (line, columns_align(table))
        printf("    %s\n", str(line));
}

static void print_resource(const json_t *resource, const struct fate *fate)
{
    printf("%s: the next apply %s\n", paint(stdout, BOLD, text_printable(get_str(resource, "address"))),
           paint(stdout, fate->colour, fate->words));
    if (has(resource, "rows"))
        print_rows(get(resource, "rows"));
    print_history(get(resource, "history"), "    ");
    putchar('\n');
}

static void print_unmanaged(const json_t *item)
{
    printf("# %s%s in %s\n", text_printable(get_str(item, "id")),
           has(item, "about") ? text_printf(" (%s)", text_printable(get_str(item, "about"))) : "",
           text_printable(get_str_or(item, "region", "every region")));
    print_history(get(item, "history"), "# ");
    FOR_EACH (line, text_split(get_str(item, "import"), "\n"))
        puts(text_printable(str(line)));
    putchar('\n');
}

void explanation_print(const json_t *explanation)
{
    for (size_t i = 0; i < COUNT_OF(fates); i++)
        FOR_EACH (resource, get(explanation, "resources"))
            if (is(resource, "action", fates[i].action))
                print_resource(resource, &fates[i]);

    size_t differing = count(explanation, "resources"), unmanaged = count(explanation, "unmanaged");
    if (unmanaged)
        printf("%s\n\n", paint(stdout, BOLD, "In the cloud, but not in this state:"));
    FOR_EACH (item, get(explanation, "unmanaged"))
        print_unmanaged(item);

    if (differing || unmanaged)
        printf("%zu differing, %zu unmanaged.\n", differing, unmanaged);
    else
        puts("The code, the state and the cloud agree.");
}
