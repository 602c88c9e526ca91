#include "base/memory.h"
#include "base/path.h"
#include "base/terminal.h"
#include "base/timestamp.h"
#include "cli/command.h"

#include <string.h>
#include <unistd.h>

#define MOST_CHANGES_SHOWN 12
#define FOLLOW_PAUSE_US 200000

static const char *shown(const json_t *value)
{
    if (!value)
        return "(none)";
    const char *text = text_clip(text_printable(to_text(value)), 70);
    return json_is_string(value) ? text_printf("\"%s\"", text) : text;
}

static void print_change(const json_t *change)
{
    bool existed = get(change, "before"), exists = get(change, "after");
    const char *name = get_str_or(change, "after.Tags.Name", get_str(change, "before.Tags.Name"));
    const char *mark = !existed  ? paint(stdout, GREEN, "+")
                       : !exists ? paint(stdout, RED, "-")
                                 : paint(stdout, YELLOW, "~");
    printf("    %s %s %s%s\n", mark, get_str(change, "type"), text_printable(get_str(change, "id")),
           *name ? text_printf(" (%s)", text_printable(name)) : "");

    /* A record's bookkeeping means nothing to a reader. */
    FOR_EACH (field, existed && exists ? get(change, "fields") : NULL)
        if (!text_among(path_head(get_str(field, "path")), "Due PublicIpCount ModifiedAt Modification"))
            printf("        %s: %s -> %s\n", text_printable(get_str(field, "path")),
                   shown(get(field, "from")), shown(get(field, "to")));
}

static void print_entry(const json_t *entry)
{
    bool by_hand = get_bool(entry, "by_hand");
    const char *time = timestamp_for_people(get_str(entry, "time"));
    const char *actor =
        text_printf("%s%s", text_printable(get_str(entry, "actor")), by_hand ? " (by hand)" : "");
    printf("%s  %s  %s  %s\n", paint(stdout, DIM, time), paint(stdout, by_hand ? MAGENTA : CYAN, actor),
           paint(stdout, BOLD, text_printable(get_str(entry, "action"))),
           paint(stdout, DIM, get_str(entry, "region")));

    if (has(entry, "error"))
        printf("    %s %s: %s%s\n", paint(stdout, RED, "refused:"),
               text_printable(get_str(entry, "error.code")), text_printable(get_str(entry, "error.message")),
               has(entry, "repeats") ? text_printf(" (%ld times)", get_int(entry, "repeats") + 1) : "");
    if (has(entry, "fault"))
        printf("    %s %s\n", paint(stdout, YELLOW, "fault:"), get_str(entry, "fault"));
    size_t changes = count(entry, "changes");
    for (size_t i = 0; i < changes && i < MOST_CHANGES_SHOWN; i++)
        print_change(json_array_get(get(entry, "changes"), i));
    if (changes > MOST_CHANGES_SHOWN)
        printf("    and %zu more; --json shows all\n", changes - MOST_CHANGES_SHOWN);
    if (has(entry, "unread"))
        printf("    ignored parameters: %s\n", text_join(get(entry, "unread"), ", "));
}

/* Fetches the entries after *last, and moves it on. */
static json_t *fetch_page(const json_t *options, int64_t *last)
{
    json_t *query = OBJECT("after", *last);
    copy_members(query, options, "actor resource");
    json_t *page = http_get(option_endpoint(options), "log", query);
    *last = get_int_or(page, "last", *last);
    return get(page, "entries");
}

static int print_all_as_json(const json_t *options)
{
    json_t *entries = json_array(), *page;
    int64_t last = 0;
    while (has(page = fetch_page(options, &last), ""))
        json_array_extend(entries, page);
    if (!page)
        return command_refused();
    print_json(OBJECT("entries", entries, "last", last));
    return EXIT_DONE;
}

static int show_log(const json_t *options, UNUSED const json_t *operands)
{
    bool follow = get_bool(options, "follow"), json = get_bool(options, "json");
    if (json && !follow)
        return print_all_as_json(options);

    for (int64_t last = 0;;) {
        struct arena_mark mark = arena_mark();
        json_t *page = fetch_page(options, &last);
        if (!page)
            return command_refused();
        FOR_EACH (entry, page) {
            if (json)
                puts(to_json(entry, JSON_COMPACT | JSON_ENSURE_ASCII));
            else
                print_entry(entry);
        }
        if (fflush(stdout) || (!has(page, "") && !follow))
            return EXIT_DONE;
        if (!has(page, ""))
            usleep(FOLLOW_PAUSE_US);
        arena_release(mark);
    }
}

const struct command log_command = {
    .name = "log",
    .summary = "Show who changed what, from what to what",
    .details = "Lists the account's changes and refused changes in every region, oldest first.\n"
               "With --follow, --json prints one entry on each line.",
    .example = "driftrig log --resource web --follow",
    .options =
        OPTIONS({ "resource", "TARGET", "only entries about this ID or Name tag" },
                { "actor", "NAME", "only this actor's, such as terraform or a name given with --as" },
                { "follow", NULL, "keep printing entries as they come", 'f' }, ENDPOINT_OPTION, JSON_OPTION),
    .run = show_log,
};
