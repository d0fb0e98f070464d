// OMPL's ST-RRT* (Grothe, Hartmann, Orthey and Toussaint, 2022), stopped at its first path. It needs OMPL 1.6.
#pragma once

#include <ompl/base/spaces/SpaceTimeStateSpace.h>
#include <ompl/datastructures/NearestNeighborsLinear.h>
#include <ompl/datastructures/NearestNeighborsSqrtApprox.h>
#include <ompl/geometric/planners/rrt/STRRTstar.h>

#include "problem.hpp"

// With the reachability metric in place of its own, which is the same idea, but slower.
class QuickSpaceTime : public ob::SpaceTimeStateSpace {
public:
    explicit QuickSpaceTime(const Problem &problem)
        : SpaceTimeStateSpace(floorOf(problem.rules), problem.rules.speed), problem_(problem) {}

    double distance(const ob::State *from, const ob::State *to) const override {
        if (Compound::time(to) < Compound::time(from)) std::swap(from, to);
        const double gap = problem_.distance<Compound>(from, to);
        return gap < UNREACHABLE ? gap : INFINITY;  // which is how the planner knows that it is trapped
    }

private:
    static ob::StateSpacePtr floorOf(const Rules &rules) {
        auto floor = std::make_shared<ob::RealVectorStateSpace>(2);
        ob::RealVectorBounds box(2);
        box.high = {rules.size.x, rules.size.y};
        floor->setBounds(box);
        return floor;
    }

    const Problem &problem_;
};

class StRrt : public ompl::geometric::STRRTstar {
public:
    using Layout = Compound;

    StRrt(const Problem &problem, const Options &options)
        : STRRTstar(std::make_shared<ob::SpaceInformation>(std::make_shared<QuickSpaceTime>(problem))),
          problem_(problem),
          batch_(options.number("batch")) {
        setProblemDefinition(definitionOf<Compound>(si_, problem));
        setRange(options.number("range"));
        goalStateSampleRatio_ = options.number("nodes_per_goal");
        if (options.word("rewire") == "off") setRewiringToOff();
        else if (options.word("rewire") == "radius") setRewiringToRadius();
        else setRewiringToKNearest();
        if (options.word("nearest") == "sqrt")
            for (TreeData *tree : {&tStart_, &tGoal_})
                *tree = std::make_shared<ompl::NearestNeighborsSqrtApprox<ob::Motion *>>();
        if (batch_) {  // the planner widens the bound by itself, after each batch of samples
            setBatchSize(batch_);
            setInitialTimeBoundFactor(problem.timeBound * problem.rules.speed /
                                      length(problem.rules.goal - problem.rules.start));
        } else {
            si_->getStateSpace()->as<QuickSpaceTime>()->setTimeBounds(0, problem.rules.horizon);
        }
        setup();
        if (options.number("directed")) {  // each tree looks only the way that it grows
            tStart_->setDistanceFunction([&problem](const ob::Motion *node, const ob::Motion *sample) {
                return problem.distance<Compound>(node->state, sample->state);
            });
            tGoal_->setDistanceFunction([&problem](const ob::Motion *node, const ob::Motion *sample) {
                return problem.distance<Compound>(sample->state, node->state);
            });
        }
    }

    bool hasPath() const { return numSolutions_ > 0; }
    void restart() {
        clear();
        setup_ = true;  // or it would set up again, and drop the distance functions above
        isTimeBounded_ = !batch_;
        upperTimeBound_ = batch_ ? INFINITY : problem_.timeBound;
    }

private:
    const Problem &problem_;
    int batch_;
};
