// Text, numbers and axes.
#include "unit.h"

#include "charts/scale.h"
#include "cli/progress.h"
#include "output/document.h"
#include "support/figures.h"
#include "support/lookup.h"
#include "support/memory.h"
#include "support/statistics.h"

#include <math.h>
#include <stdlib.h>

TEST(a_lookup_keeps_every_key_as_it_grows) {
    static int values[1000];
    lookup map = {0};
    assert_null(lookup_find(&map, "0"));
    for (size_t i = 0; i < COUNT_OF(values); i++)
        *lookup_slot(&map, format("%zu", i)) = &values[i];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        assert_ptr_equal(lookup_find(&map, format("%zu", i)), &values[i]);
    assert_null(lookup_find(&map, "1000"));
}

TEST(a_command_quotes_only_what_a_shell_would_change) {
    assert_string_equal(shell_command(split("-m|a/b.so|x*|it's||$HOME", "|")),
                        "-m a/b.so 'x*' 'it'\\''s' '' '$HOME'");
}

TEST(printable_text_keeps_letters_and_loses_controls) {
    assert_string_equal(printable("größe\033[2J\n\xff"), "größe?[2J ?");
}

TEST(figures_keep_their_significant_digits) {
    assert_string_equal(figure(51234.6, 3), "51235");
    assert_string_equal(figure(0.012345, 3), "0.0123");
    assert_string_equal(figure(0, 2), "0");
    assert_string_equal(figure(INFINITY, 2), "inf");
    assert_string_equal(figure(NAN, 2), "");
}

TEST(a_geometric_mean_ignores_what_was_not_measured) {
    geometric_mean mean = {0};
    assert_true(isnan(mean_value(&mean)));
    const double values[] = {8, NAN, 2, 0};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        mean_add(&mean, values[i]);
    assert_true(fabs(mean_value(&mean) - 4) < 1e-12 && mean.lowest == 2 && mean.highest == 8);
}

TEST(columns_align_by_what_a_terminal_shows) {
    document page = {0};
    add_table(&page, (table){split("name,empty,>n", ","), split("größe,,1,日本,,100", ",")});
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    write_plain(out, &page);
    fclose(out);
    assert_string_equal(text, "name     n\ngröße    1\n日本   100\n");
    free(text);
}

TEST(time_left_follows_the_pace_so_far) {
    progress line = progress_start(2, 2000);
    assert_true(progress_seconds_left(&line, 0) == 2000);
    progress_advance(&line, 1000);
    assert_in_range(progress_seconds_left(&line, 3000), 2990, 3000);
}

TEST(axes_end_on_round_numbers_and_cover_the_data) {
    scale linear = make_scale(0, 1, 4.1, 0, 100);
    assert_true(linear.high == 5 && linear.tick_count == 6 && to_pixels(&linear, 2.5) == 50);
    scale doubling = make_scale(2, 256, 4096, 0, 100);
    assert_true(doubling.tick_count == 5 && doubling.ticks[0] == 256 && doubling.ticks[4] == 4096);
    assert_true(fabs(to_pixels(&doubling, 1024) - 50) < 1e-9);
    scale one_value = make_scale(10, 3, 3, 0, 100);
    assert_true(one_value.tick_count > 0 && fabs(to_pixels(&one_value, 3) - 50) < 1e-9);
}

int run_support_tests(void) {
    const struct CMUnitTest support[] = {
        cmocka_unit_test(a_lookup_keeps_every_key_as_it_grows),
        cmocka_unit_test(a_command_quotes_only_what_a_shell_would_change),
        cmocka_unit_test(printable_text_keeps_letters_and_loses_controls),
        cmocka_unit_test(figures_keep_their_significant_digits),
        cmocka_unit_test(a_geometric_mean_ignores_what_was_not_measured),
        cmocka_unit_test(columns_align_by_what_a_terminal_shows),
        cmocka_unit_test(time_left_follows_the_pace_so_far),
        cmocka_unit_test(axes_end_on_round_numbers_and_cover_the_data),
    };
    return cmocka_run_group_tests(support, NULL, NULL);
}
