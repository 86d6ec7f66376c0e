// A list of each variant's floating-point modes.
#include "isolation.h"

#include "status.h"

#include <locale.h>
#include <stdlib.h>

// Rows are copied, but not what they point to.
typedef struct variant_modes {
    struct variant_modes *next;
    const void *name, *user;
    femode_t modes;
} variant_modes;

static variant_modes *newest;
static locale_t own_locale;

void isolate_locale(void) {
    own_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    uselocale(own_locale);
}

femode_t *modes_of(const tilemark_variant *variant) {
    for (variant_modes *known = newest; known; known = known->next)
        if (known->name == variant->name && known->user == variant->user)
            return &known->modes;
    variant_modes *fresh = or_out_of_memory(malloc(sizeof *fresh));
    *fresh = (variant_modes){.next = newest, .name = variant->name, .user = variant->user};
    fegetmode(&fresh->modes);
    newest = fresh;
    return &fresh->modes;
}

void enter_modes(const femode_t *own) { fesetmode(own); }

void leave_modes(femode_t *own) {
    fegetmode(own);
    fesetmode(FE_DFL_MODE);
    uselocale(own_locale);
}
