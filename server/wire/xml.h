/* Writes an XML document into a buffer with libxml2. Text must have passed text_is_clean(), since
 * libxml2 reports success while writing ill-formed XML for anything else. */
#pragma once

#include "base/buffer.h"

/* Start from { .out = buffer }. */
struct xml {
    struct buffer *out;
    struct _xmlTextWriter *writer; /* NOLINT(bugprone-reserved-identifier): libxml2's name */
};

/* Writes the declaration and opens the root. The namespace may be NULL. */
void xml_begin(struct xml *xml, const char *root, const char *xml_namespace);
void xml_open(struct xml *xml, const char *element);
void xml_close(struct xml *xml, const char *element);
void xml_leaf(struct xml *xml, const char *element, const char *text);
/* Completes the buffer. */
void xml_release(struct xml *xml);
