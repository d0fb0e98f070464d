// The rules as OMPL asks for them: a validity checker, a motion validator and a goal, for either kind of state.
// A state's time stands for the nearest tick, so that every edge knows where the player was a tick before.
#pragma once

#include <ompl/base/MotionValidator.h>
#include <ompl/base/SpaceInformation.h>
#include <ompl/base/goals/GoalSampleableRegion.h>
#include <ompl/base/spaces/RealVectorStateSpace.h>
#include <ompl/base/spaces/TimeStateSpace.h>

#include <map>
#include <string>

#include "rules.hpp"

namespace ob = ompl::base;

constexpr double UNREACHABLE = 1e18;  // m; finite, since GNAT subtracts distances

// Arguments of the form key=value.
class Options {
public:
    Options(char **begin, char **end) {
        for (; begin != end; ++begin) {
            const std::string argument = *begin;
            values_[argument.substr(0, argument.find('='))] = argument.substr(argument.find('=') + 1);
        }
    }
    const std::string &word(const std::string &key) const {
        if (!values_.count(key)) throw std::invalid_argument("give " + key + "=");
        return values_.at(key);
    }
    double number(const std::string &key) const { return std::stod(word(key)); }

private:
    std::map<std::string, std::string> values_;
};

// x, y and time as one vector, which is the quickest state for RRT.
struct Flat {
    static double *values(const ob::State *state) { return state->as<ob::RealVectorStateSpace::StateType>()->values; }
    static double &time(const ob::State *state) { return values(state)[2]; }
};

// A place and a time as two components, which ST-RRT* requires.
struct Compound {
    static ob::State *part(const ob::State *state, int index) {
        return state->as<ob::CompoundState>()->components[index];
    }
    static double *values(const ob::State *state) { return Flat::values(part(state, 0)); }
    static double &time(const ob::State *state) {
        return part(state, 1)->as<ob::TimeStateSpace::StateType>()->position;
    }
};

template <class Layout>
Vec placeOf(const ob::State *state) {
    const double *values = Layout::values(state);
    return {values[0], values[1]};
}

template <class Layout>
void put(ob::State *state, Vec place, double time) {
    Layout::values(state)[0] = place.x, Layout::values(state)[1] = place.y, Layout::time(state) = time;
}

struct Problem {
    const Rules &rules;
    bool dashes;        // run at full speed and then wait, instead of creeping at one speed along an edge
    double timeWeight;  // in nearness, a second counts as this share of the distance walked in one
    double timeBound;   // s within which RRT samples

    // The reachability metric.
    double distance(Vec across, double seconds) const {
        const double squared = dot(across, across), walked = seconds * rules.speed;
        if (walked * std::abs(walked) < squared) return UNREACHABLE;
        return std::sqrt(squared + timeWeight * timeWeight * walked * walked);
    }

    template <class Layout>
    double distance(const ob::State *from, const ob::State *to) const {
        return distance(placeOf<Layout>(to) - placeOf<Layout>(from), Layout::time(to) - Layout::time(from));
    }

    // Its `moving` is over its ticks if the player cannot be there in time.
    template <class Layout>
    Leg legBetween(const ob::State *from, const ob::State *to) const {
        Leg leg{placeOf<Layout>(from), placeOf<Layout>(to), rules.tickAt(Layout::time(from)),
                rules.tickAt(Layout::time(to)), 0};
        const double least = length(leg.to - leg.from) / (rules.speed * rules.tick);
        if (dashes && rules.isGoal(leg.to)) leg.last = std::min(leg.last, leg.first + int(least) + 1);
        leg.moving = dashes ? least : std::max(least, double(leg.last - leg.first));
        return leg;
    }
};

template <class Layout>
class Motions : public ob::MotionValidator {
public:
    Motions(const ob::SpaceInformationPtr &space, const Problem &problem) : MotionValidator(space), problem_(problem) {}

    bool checkMotion(const ob::State *from, const ob::State *to) const override {
        const Leg leg = problem_.legBetween<Layout>(from, to);
        return leg.last > leg.first && leg.moving <= leg.last - leg.first &&
               problem_.rules.canWalk({leg.from, leg.to}) && !problem_.rules.isSeenOn(leg);
    }
    bool checkMotion(const ob::State *, const ob::State *, std::pair<ob::State *, double> &) const override {
        throw std::logic_error("neither planner asks for the last valid state");
    }

private:
    const Problem &problem_;
};

template <class Layout>
class GoalDisc : public ob::GoalSampleableRegion {
public:
    GoalDisc(const ob::SpaceInformationPtr &space, const Problem &problem)
        : GoalSampleableRegion(space), problem_(problem) {
        setThreshold(problem.rules.goalRadius);
    }

    double distanceGoal(const ob::State *state) const override {
        return length(placeOf<Layout>(state) - problem_.rules.goal);
    }
    unsigned maxSampleCount() const override { return ~0u; }

    // ST-RRT* replaces the time with one of its own.
    void sampleGoal(ob::State *state) const override {
        const Rules &rules = problem_.rules;
        Vec place;
        do {
            place = rules.goal + Vec{chance_.uniformReal(-1, 1), chance_.uniformReal(-1, 1)} * rules.goalRadius;
        } while (!rules.isGoal(place) || place.x < 0 || place.y < 0 || place.x > rules.size.x ||
                 place.y > rules.size.y);
        const double earliest = std::min(length(place - rules.start) / rules.speed, problem_.timeBound);
        put<Layout>(state, place, chance_.uniformReal(earliest, problem_.timeBound));
    }

private:
    const Problem &problem_;
    mutable ompl::RNG chance_;
};

// Sets up everything but the planner. States are only screened by the grid, since edges make the exact tests.
template <class Layout>
ob::ProblemDefinitionPtr definitionOf(const ob::SpaceInformationPtr &space, const Problem &problem) {
    space->setStateValidityChecker([&rules = problem.rules](const ob::State *state) {
        const Vec place = placeOf<Layout>(state);
        return !rules.isInWall(place) && !rules.isAlwaysSeen(place, rules.tickAt(Layout::time(state)));
    });
    space->setMotionValidator(std::make_shared<Motions<Layout>>(space, problem));
    space->setup();
    auto definition = std::make_shared<ob::ProblemDefinition>(space);
    ob::State *start = space->allocState();
    put<Layout>(start, problem.rules.start, 0);
    definition->addStartState(start);
    space->freeState(start);
    definition->setGoal(std::make_shared<GoalDisc<Layout>>(space, problem));
    return definition;
}
