#include "scenarios/runner/junit.h"

#include "base/file.h"
#include "base/text.h"

#include <libxml/tree.h>

static void add_attribute(xmlNode *node, const char *name, const char *value)
{
    xmlNewProp(node, BAD_CAST name, BAD_CAST text_printable(value));
}

static xmlNode *add_element(xmlNode *parent, const char *name, const char *text)
{
    return xmlNewTextChild(parent, NULL, BAD_CAST name, BAD_CAST text);
}

static void add_case(xmlNode *suite, const json_t *result)
{
    xmlNode *test = add_element(suite, "testcase", NULL);
    add_attribute(test, "classname", "driftrig");
    add_attribute(test, "name", get_str(result, "name"));
    add_attribute(test, "time", text_printf("%.3f", json_number_value(get(result, "seconds"))));
    if (!get_bool(result, "passed")) {
        const char *failure = get_str(result, "failure");
        add_attribute(add_element(test, "failure", failure), "message", get_str(text_lines(failure), "[0]"));
    }
    add_element(test, "system-out", get_str(result, "transcript"));
}

bool junit_write(const char *path, const json_t *results)
{
    xmlDoc *document = xmlNewDoc(BAD_CAST "1.0");
    xmlNode *root = xmlNewNode(NULL, BAD_CAST "testsuites"), *suite = add_element(root, "testsuite", NULL);
    xmlDocSetRootElement(document, root);
    double seconds = 0;
    FOR_EACH (result, results) {
        add_case(suite, result);
        seconds += json_number_value(get(result, "seconds"));
    }
    add_attribute(suite, "name", "driftrig");
    add_attribute(suite, "tests", text_printf("%zu", count(results, "")));
    add_attribute(suite, "failures", text_printf("%zu", count(collect(results, "[].failure"), "")));
    add_attribute(suite, "errors", "0");
    add_attribute(suite, "time", text_printf("%.3f", seconds));

    xmlChar *text;
    int length;
    xmlDocDumpFormatMemoryEnc(document, &text, &length, "UTF-8", 1);
    bool written = folder_make(file_folder(path)) && file_write(path, text, (size_t)length);
    xmlFree(text);
    xmlFreeDoc(document);
    return written;
}
