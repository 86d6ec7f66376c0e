// The cost model of the wgmma kernel.
#pragma once

#include "core/cost.hpp"
#include "gemm/wgmma/schedule.hpp"

namespace tilemark::wgmma {

class Cost {
public:
    Cost(PlanList &list, const Tile &tile, tilemark_precision input)
        : device(list), step(list.constant(std::string("wgmma.") + (has_scales(input) ? "fp8." : "") +
                                           size_name({tile.rows, tile.columns}) + ".step_us")) {}

    double predict_us(const Method &method, const Signature &gemm, const Planner &planner) const {
        const Grid grid = grid_of(method, gemm, planner.device.multiprocessors);
        const double waves = rounded_up(grid.units * planner.per_multiprocessor);
        const double cycles = std::max(method.tile.rows * method.tile.columns / 32.0,
                                       (method.tile.rows + method.tile.columns) * 128 / 45.0);
        const double area = method.tile.rows * method.tile.columns / 32768.0;
        const double extra[] = {0, waves > 1 ? -0.1 : 0.5, 0.7, 2.5};
        return device.launch_us(planner) + extra[static_cast<int>(method.division)] +
               overlapped(planner[step] * waves *
                              (grid.split_steps * cycles / 1700 + 0.3 +
                               area * (stores_by_tma(method, gemm) ? 1 : 3)),
                          device.memory_us(operand_bytes(gemm) + result_bytes(gemm), planner));
    }

    DeviceCost device;
    Constant step;
};

} // namespace tilemark::wgmma
