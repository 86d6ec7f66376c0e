// The paired statistics, on simulated samples with the faults that real ones have.
#include "random.h"
#include "trial/match.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

enum { MATCHES = 1000, MOST_RIVALS = 3 };
static const double LIMIT = 0.01, TICK_US = 0.032;

// Effects are shares of the time.
typedef struct weather {
    const char *name;
    double time_us, noise;
    double drift;         // For each sample.
    double strays;        // The share of samples that take up to four times as long.
    double second_mode;   // What half of the samples take more.
    double odd_turn;      // What every other sample takes more, whoever's it is.
    double after_another; // What a sample takes more if the one before was another build's.
} weather;

static const weather WEATHERS[] = {
    {"calm", 100, .noise = 0.005},
    {"noisy", 20, .noise = 0.025},
    {"drifting", 100, 0.005, .drift = 0.002},
    {"with strays", 100, 0.005, .strays = 0.05},
    {"with two modes", 84, 0.002, .second_mode = 0.034},
    {"by turn", 100, 0.003, .odd_turn = 0.03},
    {"by what ran before", 100, 0.003, .after_another = 0.02},
    {"on coarse ticks", 10, .noise = 0.0005},
    {"with everything", 10, 0.01, 0.0005, 0.03, 0.02, 0.01, 0.01},
};
#define FOR_EACH_WEATHER(each)                                                                               \
    for (const weather *(each) = WEATHERS; (each) < WEATHERS + sizeof WEATHERS / sizeof *WEATHERS; (each)++)

typedef struct simulation {
    const weather *sky;
    double slowdowns[MOST_RIVALS];
    double sample_s;
    int fails_at[MOST_RIVALS]; // The number of its sample that fails, from 1.
    uint64_t key, draws;
    int samples, samples_of[MOST_RIVALS];
    size_t first, last;
    rival rivals[MOST_RIVALS];
} simulation;

static double uniform(simulation *self) { return random_fraction(random_bits(self->key, self->draws++)); }

static double normal(simulation *self) {
    const double radius = sqrt(-2 * log1p(-uniform(self)));
    return radius * cos(2 * M_PI * uniform(self));
}

static double sample_us(void *context, size_t who) {
    simulation *self = context;
    const weather *sky = self->sky;
    double time_us = sky->time_us * (1 + self->slowdowns[who]) * (1 + sky->drift * self->samples);
    time_us *= 1 + sky->noise * normal(self);
    time_us *= uniform(self) < sky->strays ? 1 + 3 * uniform(self) : 1;
    time_us *= uniform(self) < 0.5 ? 1 + sky->second_mode : 1;
    time_us *= (1 + sky->odd_turn * (self->samples % 2)) * (1 + sky->after_another * (who != self->last));
    self->first = self->samples++ ? self->first : who;
    self->last = who;
    if (++self->samples_of[who] == self->fails_at[who])
        return NAN;
    // A call starts anywhere between two ticks.
    return TICK_US * floor(time_us / TICK_US + uniform(self));
}

static void play(simulation *self, size_t count) {
    for (size_t i = 0; i < count; i++)
        self->rivals[i].limit = LIMIT;
    match game = {self->rivals, count, TICK_US, ~self->key, sample_us, self};
    while (match_is_open(&game))
        play_block(&game, self->samples * self->sample_s);
}

typedef struct tally {
    int alarms, sure_alarms, misses_of_interval;
    double mean_blocks;
} tally;

static tally play_many(const weather *sky, double slowdown) {
    tally found = {0};
    for (int i = 0; i < MATCHES; i++) {
        simulation one = {sky, .slowdowns = {0, slowdown}, .sample_s = 0.001,
                          .key = random_bits(7, (uint64_t)i)};
        play(&one, 2);
        const ratio_estimate got = one.rivals[1].estimate;
        found.alarms += got.ratio > 1 + LIMIT;
        found.sure_alarms += got.low > 1 + LIMIT;
        found.misses_of_interval += got.low > 1 + slowdown || got.high < 1 + slowdown;
        found.mean_blocks += (double)one.rivals[1].block_count / MATCHES;
    }
    printf("%+.0f%% %-20s %4d alarms, %d intervals missed, %.0f blocks\n", 100 * slowdown, sky->name,
           found.alarms, found.misses_of_interval, found.mean_blocks);
    return found;
}

TEST(an_unchanged_build_raises_no_alarm) {
    FOR_EACH_WEATHER(sky) {
        const tally found = play_many(sky, 0);
        assert_int_equal(found.alarms, 0);
        assert_in_range(found.misses_of_interval, 0, 3);
    }
}

TEST(twice_the_limit_is_caught) {
    FOR_EACH_WEATHER(sky) {
        const tally found = play_many(sky, 2 * LIMIT);
        assert_int_equal(found.alarms, MATCHES);
        assert_in_range(found.misses_of_interval, 0, 3);
    }
}

TEST(repeated_looks_do_not_convict_a_build_that_is_just_at_the_limit) {
    const tally found = play_many(&WEATHERS[1], LIMIT);
    assert_in_range(found.sure_alarms, 0, 2);
    assert_true(found.mean_blocks > 0.99 * MOST_BLOCKS);
}

TEST(samples_are_taken_only_while_the_verdict_is_open) {
    assert_true(play_many(&WEATHERS[0], 0).mean_blocks < 28);
    assert_true(play_many(&WEATHERS[1], 0).mean_blocks > 64);
    simulation three = {&WEATHERS[1], .slowdowns = {0, 0.5, LIMIT}, .key = 1};
    play(&three, 3);
    assert_int_equal(three.samples_of[1], 32);
    assert_int_equal(three.samples_of[2], TURNS_IN_A_BLOCK * MOST_BLOCKS);
    assert_int_equal(three.samples_of[0], three.samples_of[2]);
}

TEST(a_margin_decides_when_to_stop_wherever_the_ratio_lies) {
    for (int percent = 1; percent < 50; percent *= 7) {
        simulation one = {&WEATHERS[1], .slowdowns = {0, percent / 100.0}, .key = 1};
        one.rivals[1].margin = 0.008;
        play(&one, 2);
        const ratio_estimate got = one.rivals[1].estimate;
        assert_true(got.high / got.ratio <= 1.008 && got.high / got.ratio > 1.005);
    }
}

TEST(time_is_bounded_and_a_slow_kernel_is_still_judged) {
    simulation open = {&WEATHERS[1], .slowdowns = {0, LIMIT}, .sample_s = 0.01, .key = 1};
    play(&open, 2);
    assert_in_range(open.samples, 400, 410);
    simulation slow = {&WEATHERS[0], .slowdowns = {0, 0.5}, .sample_s = 10, .key = 1};
    play(&slow, 2);
    assert_int_equal(slow.rivals[1].block_count, FEWEST_BLOCKS);
    assert_true(slow.rivals[1].estimate.low > 1 + LIMIT);
}

static double on_its_own_tick(void *context, size_t who) {
    (void)context;
    return 2 + TICK_US * (double)who;
}

TEST(one_tick_of_the_timer_is_not_a_certain_slowdown) {
    rival rivals[2] = {[1].limit = LIMIT};
    for (match game = {rivals, 2, TICK_US, 1, on_its_own_tick, NULL}; match_is_open(&game);)
        play_block(&game, 0);
    assert_float_equal(rivals[1].estimate.ratio, 1.016, 1e-6);
    assert_true(rivals[1].estimate.low < 1 + LIMIT);
}

TEST(every_build_goes_first_as_often) {
    int firsts[MOST_RIVALS] = {0};
    for (uint64_t key = 0; key < 900; key++) {
        simulation one = {&WEATHERS[0], .key = key};
        play(&one, MOST_RIVALS);
        firsts[one.first]++;
    }
    for (int i = 0; i < MOST_RIVALS; i++)
        assert_in_range(firsts[i], 250, 350);
}

TEST(a_build_that_fails_leaves_the_match_and_the_reference_ends_it) {
    simulation one = {&WEATHERS[0], .slowdowns = {0, 0, 0.1}, .fails_at = {[1] = 5}, .key = 1};
    play(&one, 3);
    assert_int_equal(one.samples_of[1], 5);
    assert_float_equal(one.rivals[2].estimate.ratio, 1.1, 0.01);
    simulation other = {&WEATHERS[0], .fails_at = {5}, .key = 1};
    play(&other, 2);
    assert_int_equal(other.samples_of[0], 5);
    assert_int_equal(other.rivals[1].block_count, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unchanged_build_raises_no_alarm),
        cmocka_unit_test(twice_the_limit_is_caught),
        cmocka_unit_test(repeated_looks_do_not_convict_a_build_that_is_just_at_the_limit),
        cmocka_unit_test(samples_are_taken_only_while_the_verdict_is_open),
        cmocka_unit_test(a_margin_decides_when_to_stop_wherever_the_ratio_lies),
        cmocka_unit_test(time_is_bounded_and_a_slow_kernel_is_still_judged),
        cmocka_unit_test(one_tick_of_the_timer_is_not_a_certain_slowdown),
        cmocka_unit_test(every_build_goes_first_as_often),
        cmocka_unit_test(a_build_that_fails_leaves_the_match_and_the_reference_ends_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
