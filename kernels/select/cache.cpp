// A set-associative cache with a lock for each set. A decision depends on nothing but its key, so it does not
// matter which thread makes it, or how often it is forgotten.
#include "select/cache.hpp"

#include <mutex>

namespace tilemark {
namespace {

constexpr size_t WAYS = 8, SETS = CACHED_DECISIONS / WAYS;

struct Key {
    Signature problem;
    tilemark_device device;
    Scope scope;
    const Tuning *tuning;

    bool operator==(const Key &other) const {
        return problem == other.problem && scope.plan == other.scope.plan &&
               scope.family == other.scope.family && tuning == other.tuning &&
               device.architecture == other.device.architecture &&
               device.multiprocessors == other.device.multiprocessors &&
               device.shared_bytes == other.device.shared_bytes && device.l2_bytes == other.device.l2_bytes;
    }
};

class Set {
public:
    std::shared_ptr<const Decision> find(const Key &wanted) {
        const std::lock_guard<std::mutex> lock(guard);
        for (size_t way = 0; way < WAYS; way++)
            if (keys[way] == wanted)
                return decisions[way];
        return nullptr;
    }

    // Replaces the oldest. Threads that are running it hold their own references.
    void keep(const Key &key, std::shared_ptr<const Decision> decision) {
        const std::lock_guard<std::mutex> lock(guard);
        keys[oldest] = key;
        decisions[oldest].swap(decision);
        oldest = (oldest + 1) % WAYS;
    }

private:
    std::mutex guard;
    Key keys[WAYS] = {};
    std::shared_ptr<const Decision> decisions[WAYS];
    size_t oldest = 0;
};

} // namespace

std::shared_ptr<const Decision> decision_for(const Signature &problem, const tilemark_device &device,
                                             Scope scope) {
    static Set *const sets = new Set[SETS];
    const Key key{problem, device, scope, &tuning_in_use()};
    // The scope moves the set, since a run may try every plan on one problem.
    const size_t scope_bits =
        (reinterpret_cast<uintptr_t>(scope.plan) ^ reinterpret_cast<uintptr_t>(scope.family)) / 16;
    Set &set = sets[(Signature::Hash()(problem) + scope_bits) % SETS];
    std::shared_ptr<const Decision> decision = set.find(key);
    if (!decision) {
        decision = std::make_shared<const Decision>(decide(problem, device, *key.tuning, scope));
        set.keep(key, decision);
    }
    return decision;
}

} // namespace tilemark
