#include "server/wire/xml.h"

#include <libxml/xmlwriter.h>

static int write_to_buffer(void *buffer, const char *bytes, int length)
{
    buffer_add(buffer, bytes, (size_t)length);
    return length;
}

void xml_begin(struct xml *xml, const char *root, const char *xml_namespace)
{
    buffer_add_text(xml->out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml->writer = xmlNewTextWriter(xmlOutputBufferCreateIO(write_to_buffer, NULL, xml->out, NULL));
    xml_open(xml, root);
    if (xml_namespace)
        xmlTextWriterWriteAttribute(xml->writer, BAD_CAST "xmlns", BAD_CAST xml_namespace);
}

void xml_open(struct xml *xml, const char *element)
{
    xmlTextWriterStartElement(xml->writer, BAD_CAST element);
}

void xml_close(struct xml *xml, UNUSED const char *element)
{
    xmlTextWriterEndElement(xml->writer);
}

void xml_leaf(struct xml *xml, const char *element, const char *text)
{
    xmlTextWriterWriteElement(xml->writer, BAD_CAST element, BAD_CAST text);
}

void xml_release(struct xml *xml)
{
    xmlFreeTextWriter(xml->writer);
    xml->writer = NULL;
}
