// What every HTML page is made of. A page needs no network.
#pragma once

#include "document.h"

void begin_page(FILE *out, const char *title, const char *subtitle);
void end_page(FILE *out);

// A card, or nothing for an empty document. In the class "lead", the first paragraph stands out.
void write_section(FILE *out, const document *page, const char *class);

// Between these, tables' rows and figures answer to a filter. Each page has them once.
void begin_rows(FILE *out);
void end_rows(FILE *out);
