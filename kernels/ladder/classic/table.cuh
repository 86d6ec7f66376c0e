// A table, made by the compiler, with one entry for each combination of policies.
#pragma once

#include "platform.cuh"

#include <array>
#include <tuple>
#include <utility>

namespace tilemark::classic {

// The policies to choose from along one axis.
template <class... Policies>
using Axis = std::tuple<Policies...>;

// The entry for one policy from each axis is Entry<those policies>::get().
template <template <class...> class Entry, class... Axes>
class Table {
public:
    // Takes a position along each axis.
    template <class... Positions>
    static auto at(Positions... positions) {
        static const auto entries = all_entries(std::make_index_sequence<(std::tuple_size_v<Axes> * ...)>());
        size_t cell = 0;
        ((cell = cell * std::tuple_size_v<Axes> + positions), ...);
        return entries[cell];
    }

private:
    // A cell's number has one digit for each axis, the last axis counting fastest.
    static constexpr size_t digit(size_t cell, size_t axis) {
        constexpr size_t lengths[] = {std::tuple_size_v<Axes>...};
        for (size_t later = axis + 1; later < sizeof...(Axes); later++)
            cell /= lengths[later];
        return cell % lengths[axis];
    }

    template <size_t CELL, size_t... AXIS>
    static auto entry(std::index_sequence<AXIS...> /*axes*/) {
        return Entry<std::tuple_element_t<digit(CELL, AXIS), Axes>...>::get();
    }

    template <size_t... CELL>
    static auto all_entries(std::index_sequence<CELL...> /*cells*/) {
        return std::array{entry<CELL>(std::index_sequence_for<Axes...>())...};
    }
};

} // namespace tilemark::classic
