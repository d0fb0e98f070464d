// OMPL's RRT, unchanged, in a space of x, y and time.
#pragma once

#include <ompl/datastructures/NearestNeighborsGNATNoThreadSafety.h>
#include <ompl/datastructures/NearestNeighborsLinear.h>
#include <ompl/datastructures/NearestNeighborsSqrtApprox.h>
#include <ompl/geometric/planners/rrt/RRT.h>

#include <cstring>

#include "problem.hpp"

class SpaceTime : public ob::RealVectorStateSpace {
public:
    SpaceTime(const Problem &problem, bool isSymmetric)
        : RealVectorStateSpace(3), problem(problem), isSymmetric_(isSymmetric) {
        ob::RealVectorBounds box(3);
        box.high = {problem.rules.size.x, problem.rules.size.y, problem.rules.horizon};
        setBounds(box);
    }

    double distance(const ob::State *from, const ob::State *to) const override {
        if (isSymmetric_ && Flat::time(to) < Flat::time(from)) std::swap(from, to);
        return problem.distance<Flat>(from, to);
    }

    const Problem &problem;

private:
    bool isSymmetric_;  // as GNAT needs
};

// Uniform under the time bound. An informed one draws again where the grid rules a state out, or where a straight
// run could not get there from the start and on to the goal in time.
class Sampler : public ob::RealVectorStateSampler {
public:
    Sampler(const SpaceTime *space, bool isInformed)
        : RealVectorStateSampler(space), problem_(space->problem), isInformed_(isInformed) {}

    void sampleUniform(ob::State *state) override {
        const Rules &rules = problem_.rules;
        for (int tries = 0; tries < MOST_TRIES; ++tries) {
            const Vec place{rng_.uniformReal(0, rules.size.x), rng_.uniformReal(0, rules.size.y)};
            if (isInformed_ && rules.isInWall(place)) continue;
            const double earliest = isInformed_ ? length(place - rules.start) / rules.speed : 0;
            const double latest = problem_.timeBound - (isInformed_ ? length(place - rules.goal) / rules.speed : 0);
            if (latest < earliest) continue;
            put<Flat>(state, place, rng_.uniformReal(earliest, latest));
            if (!isInformed_ || !rules.isAlwaysSeen(place, rules.tickAt(Flat::time(state)))) return;
        }
        put<Flat>(state, rules.start, 0);
    }

private:
    static constexpr int MOST_TRIES = 1000;
    const Problem &problem_;
    bool isInformed_;
};

// Not one of OMPL's: a linear search of our own, over columns of floats, that compiles to vector instructions.
template <class Node>
class VectorScan : public ompl::NearestNeighborsLinear<Node> {
public:
    static inline const Problem *problem;  // OMPL constructs the index with no arguments

    void clear() override { this->data_.clear(), xs_.clear(), ys_.clear(), walks_.clear(); }
    void add(const Node &node) override {
        const double *values = Flat::values(node->state);
        this->data_.push_back(node);
        xs_.push_back(values[0]), ys_.push_back(values[1]), walks_.push_back(values[2] * problem->rules.speed);
    }

    // A positive float orders as its bits do, so the node's number rides in the lowest.
    Node nearest(const Node &sample) const override {
        const double *values = Flat::values(sample->state);
        const float x = values[0], y = values[1], walk = values[2] * problem->rules.speed;
        const float weight = problem->timeWeight * problem->timeWeight;
        const int32_t count = xs_.size(), mask = (2 << (31 - __builtin_clz(count))) - 1;
        int32_t best = INT32_MAX;
        for (int32_t node = 0; node < count; ++node) {
            const float dx = x - xs_[node], dy = y - ys_[node], walked = walk - walks_[node];
            const float across = dx * dx + dy * dy, ahead = walked * std::abs(walked),
                        squared = across + weight * ahead;
            int32_t bits;
            std::memcpy(&bits, &squared, sizeof bits);
            best = std::min(best, ((bits | -int32_t(ahead < across)) & INT32_MAX & ~mask) | node);
        }
        return this->data_[best & mask];
    }

private:
    std::vector<float> xs_, ys_, walks_;
};

class Rrt : public ompl::geometric::RRT {
public:
    using Layout = Flat;

    Rrt(const Problem &problem, const Options &options)
        : RRT(std::make_shared<ob::SpaceInformation>(
              std::make_shared<SpaceTime>(problem, options.word("nearest") == "gnat"))) {
        auto *space = si_->getStateSpace()->as<SpaceTime>();
        auto sampler = std::make_shared<Sampler>(space, options.number("informed"));
        space->setStateSamplerAllocator([sampler](const ob::StateSpace *) { return sampler; });  // seeded only once
        setProblemDefinition(definitionOf<Flat>(si_, problem));
        setRange(options.number("range"));
        setGoalBias(options.number("goal_bias"));
        VectorScan<Motion *>::problem = &problem;
        const std::string &nearest = options.word("nearest");
        if (nearest == "linear") setNearestNeighbors<ompl::NearestNeighborsLinear>();
        else if (nearest == "sqrt") setNearestNeighbors<ompl::NearestNeighborsSqrtApprox>();
        else if (nearest == "gnat") setNearestNeighbors<ompl::NearestNeighborsGNATNoThreadSafety>();
        else if (nearest == "vector") setNearestNeighbors<VectorScan>();
        else throw std::invalid_argument("nearest must be linear, sqrt, gnat or vector");
        if (nearest != "gnat")  // saves two indirect calls for each node
            nn_->setDistanceFunction([&problem](const Motion *node, const Motion *sample) {
                return problem.distance<Flat>(node->state, sample->state);
            });
    }

    bool hasPath() const { return false; }  // it stops at the first by itself
    void restart() { clear(); }
};
