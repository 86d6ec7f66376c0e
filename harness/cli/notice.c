// What a command says beside its output.
#include "notice.h"

#include "support/text.h"

#include <stdio.h>

void notice(const char *text) { fprintf(stderr, "tilemark: %s\n", printable(text)); }
