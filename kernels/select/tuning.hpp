// A tuning: what timing the plans on one model of GPU has shown. docs/tuning.md has the file's format.
#pragma once

#include "core/plan.hpp"

#include <iosfwd>
#include <unordered_map>
#include <vector>

namespace tilemark {

struct Tuning {
    std::string gpu;
    std::vector<double> constants; // Indexed by Constant.
    std::unordered_map<Signature, const Plan *, Signature::Hash> winners;
    // Which constants were measured on that GPU. The rest are the built-in ones, and its text leaves them
    // out.
    std::vector<bool> measured = std::vector<bool>(constants.size());
    bool is_built_in = false; // Then it serves GPUs that it was not measured on.
};

// The text of select/built_in.tuning.
extern const char BUILT_IN_TUNING[];

// Neither is ever destroyed, so an address stands for one tuning.
const Tuning &built_in_tuning();
const Tuning &tuning_in_use();

// Puts a file in use. Returns null, or a message that names the file and its fault.
const char *use_tuning_file(const char *path);

// Adds to a tuning: constants that the text lacks keep their values. Returns "", or the fault and its line.
std::string read_tuning(std::istream &text, Tuning &into);

// The name with one space between words and none round them, as a tuning keeps it.
std::string plain_gpu_name(const std::string &name);

std::string tuning_text(const Tuning &tuning);

} // namespace tilemark
