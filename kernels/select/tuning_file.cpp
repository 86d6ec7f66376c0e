// Reads and writes the text of a tuning. It is lines of words rather than JSON, so that libtilemark can read
// it and still need nothing but the driver.
#include "select/plans.hpp"
#include "select/tuning.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <set>
#include <sstream>

namespace tilemark {
namespace {

constexpr int FORMAT_VERSION = 1, LONGEST_LINE = 400;
constexpr double LEAST_CONSTANT = 1e-6, GREATEST_CONSTANT = 1e6;

// Indexed by Layout::bits().
constexpr const char *LAYOUTS[] = {"col",        "row",        "col,aligned",        "row,aligned",
                                   "col,shared", "row,shared", "col,aligned,shared", "row,aligned,shared"};
// Indexed by `reads_result`, and by `lower`.
constexpr const char *GEMM_FORMS[] = {"overwrite", "update"}, *TRSM_FORMS[] = {"upper", "lower"};

// The words of one line. Numbers have a decimal point, whatever the program's locale.
class WordStream : public std::istringstream {
public:
    explicit WordStream(const char *line) : std::istringstream(line) { imbue(std::locale::classic()); }

    std::string next() {
        std::string word;
        *this >> word;
        return word;
    }
    template <size_t COUNT>
    int one_of(const char *const (&known)[COUNT]) {
        const int place = std::find(known, known + COUNT, next()) - known;
        setstate(place == COUNT ? failbit : goodbit);
        return place;
    }
    // Passes the next word only if it is this one.
    bool takes(const char *wanted) {
        if (!good())
            return false;
        const pos_type start = tellg();
        if (next() == wanted)
            return true;
        clear();
        seekg(start);
        return false;
    }
    // Whether all that was asked for was there, and nothing more.
    bool ended() { return !fail() && next().empty(); }
};

// Each function returns "", or what is wrong with the line.
class Reader {
public:
    explicit Reader(Tuning &tuning) : into(tuning) {}

    std::string take(const char *line) {
        WordStream words(line);
        const std::string kind = words.next();
        if (kind.empty() || kind[0] == '#')
            return "";
        if (expected == HEADING)
            return take_heading(kind, words);
        if (expected == GPU)
            return take_gpu(kind, words);
        if (expected == NOTHING)
            return "there is more after the \"end\" line";
        if (kind == "end")
            return take_end(words);
        entries++;
        return kind == "constant" ? take_constant(words)
               : kind == "winner" ? take_winner(words)
                                  : "expected \"constant\", \"winner\" or \"end\"";
    }

    const char *missing() const {
        return expected == NOTHING   ? ""
               : expected == HEADING ? "is empty"
                                     : "is cut short: it has no \"end\" line";
    }

private:
    std::string take_heading(const std::string &kind, WordStream &words) {
        int version = 0;
        if (kind != "tilemark" || words.next() != "tuning" || !(words >> version) || !words.ended())
            return "expected \"tilemark tuning 1\"; is this a file from `tilemark tune`?";
        if (version != FORMAT_VERSION)
            return "has format " + std::to_string(version) + ", and this release reads format 1";
        expected = GPU;
        return "";
    }

    std::string take_gpu(const std::string &kind, WordStream &words) {
        std::getline(words, into.gpu);
        into.gpu = plain_gpu_name(into.gpu);
        expected = ENTRY;
        return kind == "gpu" && !into.gpu.empty() ? "" : "expected \"gpu\" and the name of a GPU";
    }

    std::string take_constant(WordStream &words) {
        const std::string name = words.next();
        const auto place = all_plans().constant_places.find(name);
        double value = 0;
        if (place == all_plans().constant_places.end())
            return "this release has no constant \"" + name + "\"";
        if (!(words >> value) || !words.ended() || value < LEAST_CONSTANT || value > GREATEST_CONSTANT)
            return name + " must be one number from 1e-6 to 1e6, with a decimal point";
        into.constants[place->second] = value;
        if (into.measured[place->second])
            return name + " is given twice";
        into.measured[place->second] = true;
        return "";
    }

    std::string take_winner(WordStream &words) {
        const std::string name = words.next();
        for (const auto &series : all_plans().series)
            for (const auto &plan : series->plans)
                if (plan->name == name)
                    return take_case(*plan, series->family->op, words);
        return "this release has no plan \"" + name + "\"";
    }

    std::string take_case(const Plan &plan, tilemark_op op, WordStream &words) {
        Signature won{};
        won.op = op;
        won.input = plan.input;
        won.result = FORMATS[plan.input].result;
        words >> won.m >> won.n >> won.k >> won.batch;
        for (Layout *layout : {&won.a, &won.b, &won.c}) {
            const int bits = words.one_of(LAYOUTS);
            *layout = {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0};
        }
        won.lower = op == TILEMARK_TRSM && words.one_of(TRSM_FORMS) == 1;
        won.reads_result = op == TILEMARK_TRSM || words.one_of(GEMM_FORMS) == 1;
        if (op == TILEMARK_GEMM)
            take_extras(won, words);
        if (!words.ended() || std::min({won.m, won.n, won.k, won.batch}) < 0)
            return "expected a plan, m, n, k, a batch, three layouts and a form";
        return into.winners.emplace(won, &plan).second ? "" : "this case has a winner already";
    }

    // The result's format where it is not the usual one, and "block" for blocks of scales.
    static void take_extras(Signature &won, WordStream &words) {
        for (const format_facts &format : FORMATS)
            if (gives_result(won.input, format.precision) && words.takes(format.name))
                won.result = format.precision;
        won.block_scaled = has_scales(won.input) && words.takes("block");
    }

    std::string take_end(WordStream &words) {
        long counted = 0;
        expected = NOTHING;
        if (!(words >> counted) || !words.ended() || counted != entries)
            return "expected \"end " + std::to_string(entries) +
                   "\", the number of constants and winners above; " + "were lines lost or added?";
        return "";
    }

    Tuning &into;
    enum { HEADING, GPU, ENTRY, NOTHING } expected = HEADING;
    long entries = 0;
};

std::string winner_line(const Signature &won, const Plan &plan) {
    std::string line = "winner " + plan.name;
    for (const int size : {won.m, won.n, won.k, won.batch})
        line += " " + std::to_string(size);
    for (const Layout layout : {won.a, won.b, won.c})
        line += std::string(" ") + LAYOUTS[layout.bits()];
    line +=
        std::string(" ") + (won.op == TILEMARK_TRSM ? TRSM_FORMS[won.lower] : GEMM_FORMS[won.reads_result]);
    if (won.result != FORMATS[won.input].result)
        line += std::string(" ") + FORMATS[won.result].name;
    return won.block_scaled ? line + " block" : line;
}

} // namespace

std::string read_tuning(std::istream &text, Tuning &into) {
    Reader reader(into);
    char line[LONGEST_LINE];
    int number = 1;
    for (; text.getline(line, sizeof line); number++) {
        const bool marked = number == 1 && std::strncmp(line, "\xEF\xBB\xBF", 3) == 0;
        const std::string fault = reader.take(marked ? line + 3 : line);
        if (!fault.empty())
            return "line " + std::to_string(number) + ": " + fault;
    }
    if (text.bad())
        return std::strerror(errno);
    return text.eof() ? reader.missing()
                      : "line " + std::to_string(number) + ": is too long for a tuning file";
}

std::string plain_gpu_name(const std::string &name) {
    WordStream words(name.c_str());
    std::string plain;
    for (std::string word = words.next(); !word.empty(); word = words.next())
        plain += (plain.empty() ? "" : " ") + word;
    return plain;
}

std::string tuning_text(const Tuning &tuning) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text.precision(4);
    text << "tilemark tuning " << FORMAT_VERSION << "\ngpu " << tuning.gpu << "\n";
    for (size_t i = 0; i < tuning.constants.size(); i++)
        if (tuning.measured[i])
            text << "constant " << all_plans().constant_names[i] << " "
                 << std::clamp(tuning.constants[i], LEAST_CONSTANT, GREATEST_CONSTANT) << "\n";
    std::set<std::string> sorted;
    for (const auto &[won, plan] : tuning.winners)
        sorted.insert(winner_line(won, *plan));
    for (const std::string &line : sorted)
        text << line << "\n";
    text << "end " << std::count(tuning.measured.begin(), tuning.measured.end(), true) + sorted.size()
         << "\n";
    return text.str();
}

} // namespace tilemark
