// Holds the contest of theories, and words its outcome.
#include "fit.h"

#include "misreadings.h"
#include "roundings.h"
#include "wrong_addresses.h"

static fit outcome_of(const contest *theories) {
    fit found = {.is_whole = theories->name && theories->fits_the_right_too};
    if (theories->name)
        add_cause(&found.theory, theories->name, "Likely cause: the %s %s%s%s",
                  found.is_whole ? "answer fits" : "wrong elements fit", theories->words,
                  *theories->rival_words ? "; or else " : "", theories->rival_words);
    return found;
}

fit fit_answer(evidence *from) {
    if (!can_read(from))
        return (fit){0};
    contest theories;
    open_contest(&theories, from);
    // Many a misreading would leave elements alone, and nothing would tell which.
    if (!were_left_alone(from))
        try_misreadings(&theories);
    // Nor do constant data tell one address from another.
    if (!were_left_alone(from) && !patterns[from->data->pattern].is_constant)
        try_wrong_addresses(&theories);
    try_roundings(&theories);
    fit found = outcome_of(&theories);
    if (!theories.name)
        judge_size_of_errors(&theories, &found.by_size);
    return found;
}

fit fit_addresses(evidence *from) {
    contest theories;
    open_contest(&theories, from);
    try_wrong_addresses(&theories);
    return theories.fits_the_right_too ? outcome_of(&theories) : (fit){0};
}
