// Makes follow-up calls within a budget, and compares their answers at the witnesses.
#include "follow_up.h"

#include "buffers.h"
#include "plain_call.h"
#include "support/clock.h"

// A row that passed would have had these calls too. Any more must fit in the time.
enum { CALLS_ALWAYS_ALLOWED = 3 };
static const double MOST_SPENT_S = 2;

// A change that is smaller than this share of the error is not what makes the element wrong.
static const double LEAST_SHARE_OF_ERROR = 0.125;

bool may_follow_up(const follow_up *self) {
    return !self->who->settled && can_read(self->evidence) &&
           (self->calls < CALLS_ALWAYS_ALLOWED ||
            self->spent_s / self->calls * (self->calls + 1) < MOST_SPENT_S);
}

bool call_again(follow_up *self) {
    const double start_s = now_s();
    call_plainly(self->trial, self->who);
    self->calls++;
    self->spent_s += now_s() - start_s;
    return !self->who->settled;
}

testimony hear_witnesses(evidence *from) {
    const theory right = right_theory(from);
    testimony heard = {0};
    for (int i = 0; i < from->witness_count && can_read(from); i++)
        heard.readings[i] = read_by_theory(from, &right, from->witnesses[i]);
    return heard;
}

testimony hear_again(const follow_up *self) {
    download_answer(self->trial);
    return hear_witnesses(self->evidence);
}

bool readings_differ(const evidence *from, const reading *one, const reading *other) {
    if (is_within_limit(from, one) && is_within_limit(from, other))
        return false;
    if (!is_finite(one->got) || !is_finite(other->got))
        return is_finite(one->got) != is_finite(other->got);
    const double change = magnitude(minus(one->got, other->got));
    return change > 0 && change >= LEAST_SHARE_OF_ERROR * magnitude(minus(one->got, one->expected));
}

bool are_all_right(const evidence *from, const testimony *heard) {
    for (int i = 0; i < from->witness_count; i++)
        if (!is_within_limit(from, &heard->readings[i]))
            return false;
    return true;
}

bool has_unexpected_nan(const evidence *from, const testimony *heard) {
    for (int i = 0; i < from->witness_count; i++)
        if (!is_finite(heard->readings[i].got) && !is_within_limit(from, &heard->readings[i]))
            return true;
    return false;
}
