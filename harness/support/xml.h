// Text inside XML, HTML and SVG.
#pragma once

// The text made printable, and safe both between tags and in a quoted attribute.
const char *xml_text(const char *text);
