// Times one of OMPL's planners on an exported level: peer PROBLEM key=value...
// It prints a JSON line for each path, in the form of playthroughs.jsonl, and then one of totals.
#include <ompl/config.h>
#include <ompl/geometric/PathGeometric.h>

#include <cstdio>
#include <ctime>
#include <fstream>

#include "rrt.hpp"
#if __has_include(<ompl/geometric/planners/rrt/STRRTstar.h>)
#include "strrt.hpp"
#define HAS_ST_RRT
#endif

constexpr long SAMPLES_PER_CLOCK = 1024;  // reading the clock is a system call

double cpuSeconds() { return double(std::clock()) / CLOCKS_PER_SEC; }

// Up to where it first enters the goal.
template <class Layout>
std::vector<Leg> legsOf(const Problem &problem, const std::vector<ob::State *> &states) {
    std::vector<Leg> legs;
    for (size_t at = 1; at < states.size() && !problem.rules.isGoal(placeOf<Layout>(states[at - 1])); ++at)
        legs.push_back(problem.legBetween<Layout>(states[at - 1], states[at]));
    return legs;
}

void printPath(const Rules &rules, const std::vector<Leg> &legs) {
    std::printf("{\"outcome\": \"goal\", \"fights\": [], \"pickups\": [], \"points\": [[0, %.7f, %.7f]", rules.start.x,
                rules.start.y);
    for (const Leg &leg : legs)
        for (const double ticks : {leg.first + leg.moving, double(leg.last)})
            std::printf(", [%.7f, %.7f, %.7f]", ticks * rules.tick, leg.to.x, leg.to.y);
    std::puts("]}");
}

// A search may begin again, with a wider time bound, after each `restart` of its `samples`.
template <class Planner>
void run(const Rules &rules, const Options &options) {
    const double firstBound = std::min(options.number("time_bound"), rules.horizon), growth = options.number("growth");
    const long samples = options.number("samples"), restart = options.number("restart"),
               wanted = options.number("searches");
    Problem problem{rules, options.number("dash") != 0, options.number("time_weight"), firstBound};
    Planner planner(problem, options);
    const ob::ProblemDefinitionPtr definition = planner.getProblemDefinition();

    std::vector<std::vector<Leg>> paths;
    long searches = 0, drawn = 0, limit = 0;
    bool isLate = false;
    const double began = cpuSeconds(), deadline = began + options.number("seconds");
    const ob::PlannerTerminationCondition isOver([&] {
        if (planner.hasPath() || drawn >= limit) return true;
        return isLate = isLate || (++drawn % SAMPLES_PER_CLOCK == 0 && cpuSeconds() > deadline);
    });
    while (searches < wanted && !isLate) {
        const long last = drawn + samples;
        bool isSolved = false;
        for (problem.timeBound = firstBound; !isSolved && !isLate && drawn < last;) {
            limit = std::min(drawn + restart, last);
            definition->clearSolutionPaths();
            planner.restart();
            isSolved = planner.solve(isOver) == ob::PlannerStatus::EXACT_SOLUTION;
            problem.timeBound = std::min(problem.timeBound * growth, rules.horizon);
        }
        if (isSolved) {
            const auto &states = definition->getSolutionPath()->as<ompl::geometric::PathGeometric>()->getStates();
            auto legs = legsOf<typename Planner::Layout>(problem, states);
            if (Planner::Layout::time(states[legs.size()]) <= rules.horizon) paths.push_back(std::move(legs));
        }
        searches += isSolved || !isLate;  // one that the clock cut short has not failed
    }
    const double seconds = cpuSeconds() - began;
    for (const auto &legs : paths) printPath(rules, legs);
    std::printf("{\"searches\": %ld, \"samples\": %ld, \"seconds\": %.6f}\n", searches, drawn, seconds);
}

int main(int count, char **arguments) try {
    if (count < 2) {
        std::printf("%d.%d.%d rrt", OMPL_MAJOR_VERSION, OMPL_MINOR_VERSION, OMPL_PATCH_VERSION);
#ifdef HAS_ST_RRT
        std::printf(" st-rrt");
#endif
        return 0;
    }
    std::ifstream file(arguments[1], std::ios::binary);
    file.exceptions(std::ios::failbit);
    const Rules rules(file);
    const Options options(arguments + 2, arguments + count);
    ompl::msg::noOutputHandler();
    ompl::RNG::setSeed(options.number("seed"));
    if (options.word("planner") == "rrt") return run<Rrt>(rules, options), 0;
#ifdef HAS_ST_RRT
    if (options.word("planner") == "st-rrt") return run<StRrt>(rules, options), 0;
#endif
    throw std::invalid_argument("this build has no planner " + options.word("planner"));
} catch (const std::exception &error) {
    std::fprintf(stderr, "peer: %s\n", error.what());
    return 2;
}
