// Measures a write outside a matrix, by asking the device for changes in ever less of the guard band.
#include "stray_writes.h"

#include "causes/location.h"
#include "reasons.h"
#include "regions.h"

#include <stdio.h>

enum { NARROWEST_TILE = 4, WIDEST_TILE = 512, SIZE_TEXT_SIZE = 64 };

// The first changed byte from `start` on, which is past the last line; or UNCHANGED.
static size_t change_from(const trial *self, const region *in, size_t start) {
    const size_t skipped = region_end(in) / GUARD_STEP_BYTES * GUARD_STEP_BYTES, ignored = start - skipped;
    const region tail = {
        in->base + skipped, in->bytes - skipped, .lines = 1, ignored, ignored, in->poison, 0, 0};
    const size_t at = start < in->bytes ? self->rig->backend->find_change(&tail, NULL, true) : UNCHANGED;
    return at == UNCHANGED ? UNCHANGED : skipped + at;
}

// From the end of the last line to the end of the last element that changed.
static size_t overrun_bytes(const trial *self, const region *in, size_t element_bytes) {
    const size_t end = region_end(in);
    size_t reached = 0, most = (in->bytes - end) / element_bytes;
    for (size_t tried = 0; reached < most; tried = reached + (most - reached) / 2) {
        const size_t at = change_from(self, in, end + tried * element_bytes);
        if (at == UNCHANGED)
            most = tried;
        else
            reached = (at - end) / element_bytes + 1;
    }
    return reached * element_bytes;
}

// "4 bytes", or "24 rows, 98 KB,". `line` is NULL where the buffer holds no matrix.
static const char *size_text(char text[static SIZE_TEXT_SIZE], size_t bytes, size_t pitch_bytes,
                             const char *line) {
    const size_t lines = line && pitch_bytes ? bytes / pitch_bytes : 0;
    const int length =
        lines ? snprintf(text, SIZE_TEXT_SIZE, "%zu %s%s, ", lines, line, lines > 1 ? "s" : "") : 0;
    const double unit = bytes < 10000 ? 1 : bytes < 10000000 ? 1e3 : 1e6;
    snprintf(text + length, SIZE_TEXT_SIZE - length, "%.0f %s%s", (double)bytes / unit,
             unit == 1     ? "bytes"
             : unit == 1e3 ? "KB"
                           : "MB",
             lines ? "," : "");
    return text;
}

// Whether whole tiles that cover `size` end so far past it.
static bool is_tile_slack(int64_t size, int64_t slack, int own_tile) {
    bool found = slack == 0 || (own_tile > 0 && (own_tile - size % own_tile) % own_tile == slack);
    for (int64_t side = NARROWEST_TILE; side <= WIDEST_TILE; side *= 2)
        found |= (side - size % side) % side == slack;
    return found;
}

// A store that is not masked ends at the far corner of the last tile.
static void match_tiles(const trial *self, const tilemark_variant *variant, int64_t overrun, cause *into) {
    const footprint size = footprint_of(&self->problem, self->output);
    const bool by_rows = self->problem.layout == TILEMARK_ROW_MAJOR;
    for (int64_t along = overrun % size.pitch; along <= overrun && along < WIDEST_TILE; along += size.pitch) {
        const int64_t across = (overrun - along) / size.pitch;
        const int64_t rows = by_rows ? across : along, columns = by_rows ? along : across;
        // A single element is as likely a bound that is out by one.
        if (overrun > 1 && is_tile_slack(self->problem.m, rows, variant->tile_m) &&
            is_tile_slack(self->problem.n, columns, variant->tile_n)) {
            add_cause(into, "unmasked-edge",
                      "That is where whole tiles would end, so likely stores are not masked at %s",
                      ragged_edges(rows > 0, columns > 0));
            return;
        }
    }
}

void describe_stray_write(const trial *self, const contender *who, operand which, size_t at, fault *into) {
    const bool is_operand = which < OPERAND_COUNT;
    const region *in = is_operand ? &self->regions[which] : &who->workspace;
    const char *name = is_operand ? operand_names[which] : "the workspace";
    const char *line = !is_blas_matrix(which)                     ? NULL
                       : is_stored_by_rows(&self->problem, which) ? "row"
                                                                  : "column";
    const size_t element_bytes =
        is_operand ? operand_precision(&self->problem, which)->bytes : sizeof(uint32_t);
    const size_t overrun = overrun_bytes(self, in, element_bytes);
    char size[SIZE_TEXT_SIZE];
    into->is_stray = true;
    into->outruns_guard =
        overrun && in->bytes - region_end(in) - overrun < (line ? in->pitch_bytes : element_bytes);
    size_text(size, at < in->first ? in->first - at : overrun, in->pitch_bytes, line);
    const char *at_least = into->outruns_guard ? "at least " : "";

    if (at < in->first)
        fail(&into->reason, EXIT_WRONG, "guard band: wrote %s before the start of %s", size, name);
    else if (at >= region_end(in))
        fail(&into->reason, EXIT_WRONG, "guard band: wrote %s%s past the end of %s", at_least, size, name);
    else if (packed_place(in, at) != OUTSIDE)
        fail(&into->reason, EXIT_WRONG, "inputs: changed %s[%zu]", name, (at - in->first) / element_bytes);
    else if (overrun)
        fail(&into->reason, EXIT_WRONG,
             "padding: wrote to %s[%zu], which is outside the matrix, and %s%s past its end", name,
             (at - in->first) / element_bytes, at_least, size);
    else
        fail(&into->reason, EXIT_WRONG, "padding: wrote to %s[%zu], which is outside the matrix", name,
             (at - in->first) / element_bytes);
    if (overrun && which == self->output && !into->outruns_guard)
        match_tiles(self, who->call.variant, (int64_t)(overrun / element_bytes), &into->cause);
}
