#include "base/terminal.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "scenarios/explain/explain.h"
#include "scenarios/terraform/compare.h"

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

static const char *effect_of(const json_t *row)
{
    return text_replace(get_str(row, "effect"), "-", " ");
}

static void print_resource(const json_t *resource, const struct fate *fate)
{
    printf("%s: the next apply %s\n", paint(stdout, BOLD, text_printable(get_str(resource, "address"))),
           paint(stdout, fate->colour, fate->words));
    if (has(resource, "rows"))
        FOR_EACH (line, compare_lines(get(resource, "rows"), WIDEST_VALUE, effect_of))
            printf("    %s\n", str(line));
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
