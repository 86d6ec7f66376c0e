// Text inside XML, HTML and SVG.
#include "xml.h"

#include "memory.h"
#include "text.h"

#include <string.h>

const char *xml_text(const char *text) {
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    text = printable(text);
    if (!strpbrk(text, special))
        return text;
    char *escaped = allocate(strlen(text) + 1, sizeof "&quot;"), *end = escaped;
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        end = found ? stpcpy(end, entities[found - special]) : mempcpy(end, text, 1);
    }
    return escaped;
}
