// What the plug-ins that force plans share. Like the kernels, they are built for the GPU and the emulator.
#pragma once

#include "common/family.cuh"
#include "emulator/emulator.h"

#include <memory>
#include <string>
#include <vector>

namespace tilemark {

// A plug-in has an emulator of its own, whose order the harness cannot set.
inline void change_order() {
    static bool reverse;
    reverse = !reverse;
    emulator_set_order(reverse ? EMULATOR_REVERSE : EMULATOR_FORWARD);
}

class ForcedRows {
public:
    // The row's functions get the plan back from forced<Plan>().
    template <class Plan>
    tilemark_variant &add(const std::string &name, const Plan &plan, tilemark_op op, Run run) {
        variants.push_back(variant_row(keep("plan." + name).c_str(), op, "a forced plan", run));
        variants.back().flags = 0; // A plug-in may not set them.
        variants.back().user = &keep(plan);
        return variants.back();
    }

    tilemark_plugin plugin() const {
        return {TILEMARK_PLUGIN_VERSION, sizeof(tilemark_variant), variants.size(), variants.data()};
    }

private:
    template <class Value>
    const Value &keep(const Value &value) {
        return *static_cast<const Value *>(kept.emplace_back(std::make_shared<Value>(value)).get());
    }

    std::vector<std::shared_ptr<void>> kept;
    std::vector<tilemark_variant> variants;
};

template <class Plan>
const Plan &forced(const tilemark_call *call) {
    return *static_cast<const Plan *>(call->variant->user);
}

} // namespace tilemark
