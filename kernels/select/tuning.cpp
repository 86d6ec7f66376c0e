// The built-in tuning, and the one in use.
#include "select/tuning.hpp"

#include "select/plans.hpp"

#include <atomic>
#include <cerrno>
#include <cstring>
#include <deque>
#include <fstream>
#include <mutex>
#include <sstream>

namespace tilemark {
namespace {

// What a new plan's constants are until they have been fitted. The units make this a fair start.
constexpr double UNFITTED = 1;

std::atomic<const Tuning *> from_file;

struct Loaded {
    Tuning tuning;
    std::string fault;
};

} // namespace

const Tuning &built_in_tuning() {
    static const Tuning &tuning = *[] {
        auto *made = new Tuning{"", std::vector<double>(all_plans().constant_names.size(), UNFITTED), {}};
        made->is_built_in = true;
        std::istringstream text(BUILT_IN_TUNING);
        read_tuning(text, *made); // A test holds it to being whole.
        return made;
    }();
    return tuning;
}

const Tuning &tuning_in_use() {
    const Tuning *tuning = from_file;
    return tuning ? *tuning : built_in_tuning();
}

const char *use_tuning_file(const char *path) {
    static std::mutex guard;
    static auto &kept = *new std::deque<Loaded>;
    const std::lock_guard<std::mutex> lock(guard);
    Loaded &loaded = kept.emplace_back(Loaded{{"", built_in_tuning().constants, {}}, ""});
    std::ifstream file(path);
    loaded.fault = file ? read_tuning(file, loaded.tuning) : std::strerror(errno);
    if (!loaded.fault.empty())
        return loaded.fault.insert(0, std::string("tuning ") + path + ": ").c_str();
    from_file = &loaded.tuning;
    return nullptr;
}

} // namespace tilemark
