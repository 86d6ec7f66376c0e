// tilemark list: the devices, and every variant with its tile and shared memory.
#include "commands.h"

#include "core/geometry.h"
#include "precision.h"
#include "runner/runner.h"
#include "support/json.h"
#include "support/memory.h"
#include "variants/catalog.h"

#include <string.h>

static const char *whole_or_blank(const cJSON *device, const char *key, double unit) {
    double value = json_number(device, key);
    return value > 0 ? format("%.0f", value / unit) : "";
}

static void view_devices(document *page) {
    table grid = {.titles = split("device,name,capability,>SMs,>cores,>MHz,>memory GiB,>GB/s", ",")};
    error why_no_gpu;
    const cJSON *devices = adopt_json(runner_list_devices(&why_no_gpu));
    int gpus = 0;
    FOR_EACH_VALUE(device, devices) {
        add_cell(&grid, strcmp(json_text(device, "kind"), "host") == 0 ? "host" : format("cuda:%d", gpus++));
        add_cell(&grid, json_text(device, "name"));
        add_cell(&grid, json_text(device, "compute_capability"));
        add_cell(&grid, whole_or_blank(device, "multiprocessors", 1));
        add_cell(&grid, whole_or_blank(device, "cores", 1));
        add_cell(&grid, whole_or_blank(device, "clock_mhz", 1));
        add_cell(&grid, whole_or_blank(device, "memory_bytes", 0x1p30));
        add_cell(&grid, whole_or_blank(device, "memory_gb_per_s", 1));
    }
    add_passage(page, PASSAGE_HEADING, gpus ? "Devices" : "Devices (no GPU is available)");
    add_table(page, grid);
    if (!gpus)
        add_passage(page, PASSAGE_ITEM, copy_text(why_no_gpu.message));
}

static const char *where_it_runs(const tilemark_variant *row) {
    if (row->device == TILEMARK_CUDA)
        return "cuda";
    return row->flags & TILEMARK_EMULATED ? "emulator" : "host";
}

static const char *tile_text(tile_shape tile) {
    return tile.bytes ? format("%zux%zu=%zu", tile.pitch_bytes, tile.height, tile.bytes) : "";
}

// One line serves all the rows of a name and operation, whatever their devices.
static void add_variant(table *grid, variant_list catalog, const tilemark_variant *row) {
    string_list places = {0}, types = {0};
    for (const tilemark_variant *other = catalog.rows; other < catalog.rows + catalog.count; other++) {
        if (other->op != row->op || strcmp(other->name, row->name) != 0)
            continue;
        if (other < row)
            return;
        APPEND(places, where_it_runs(other));
    }
    for (int i = 0; i < precision_count; i++)
        if (row->precisions >> i & 1)
            APPEND(types, precisions[i].name);
    tile_set tiles = {0};
    if (row->tile_m && types.count)
        tiles = geometry_tiles((extent){row->tile_m, row->tile_n, row->tile_k},
                               (tilemark_precision)__builtin_ctz(row->precisions), TILEMARK_LEFT, 0);
    add_cell(grid, row->name);
    add_cell(grid, operations[row->op].name);
    add_cell(grid, join(types, ","));
    add_cell(grid, join(places, ","));
    add_cell(grid, row->tile_m ? format("%dx%dx%d", row->tile_m, row->tile_n, row->tile_k) : "");
    add_cell(grid, tile_text(tiles.a));
    add_cell(grid, tile_text(tiles.b));
    add_cell(grid, tile_text(tiles.c));
    add_cell(grid, row->shared_bytes ? format("%zu", row->shared_bytes) : "");
    add_cell(grid, row->summary ? row->summary : "");
}

exit_code command_list(options *given, error *err) {
    if (given->list_plans) {
        const variant_list plans = registry_kernels(TILEMARK_HOST)->plans();
        for (size_t i = 0; i < plans.count; i++)
            puts(plans.rows[i].name);
        return EXIT_PASSED;
    }
    variant_list catalog;
    TRY(catalog_load(given->plugin_arguments, given->settings.compile_timeout_s, &catalog, err));
    document page = {0};
    view_devices(&page);
    table grid = {
        .titles = split(
            "variant,op,precisions,runs on,>tile,>A tile,>B tile,>C tile,>shared,what it is and accepts",
            ",")};
    for (size_t i = 0; i < catalog.count; i++)
        add_variant(&grid, catalog, &catalog.rows[i]);
    add_passage(&page, PASSAGE_HEADING, "Variants");
    add_table(&page, grid);
    add_passage(&page, PASSAGE_PARAGRAPH,
                "A tile is m x n x k. Those of A, B and C are pitch in bytes x height = bytes, in the first "
                "precision and before padding. Shared is the bytes of shared memory that a block asks for.");
    write_plain(stdout, &page);
    return EXIT_PASSED;
}
