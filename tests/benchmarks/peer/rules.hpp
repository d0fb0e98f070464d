// The level as problem.py exports it, and the rules of movement and vision over it. It knows nothing of OMPL.
// The grid settles most questions with one byte; only "maybe" costs exact geometry.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <istream>
#include <vector>

constexpr double EYE_GAP = 0.01;  // m of each sight line that walls do not block
constexpr double GRAZE = 1e-9;    // m within which a line touches a wall
constexpr double TINY = 1e-30;    // keeps a division by a zero length finite
constexpr int8_t ALWAYS_BLOCKED = -1;
constexpr uint8_t ALWAYS_SEEN = 0x80;  // each lower bit says that one enemy may see the cell

struct Vec {
    double x, y;
    Vec operator+(Vec other) const { return {x + other.x, y + other.y}; }
    Vec operator-(Vec other) const { return {x - other.x, y - other.y}; }
    Vec operator*(double factor) const { return {x * factor, y * factor}; }
};
inline double dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }
inline double cross(Vec a, Vec b) { return a.x * b.y - a.y * b.x; }
inline double length(Vec a) { return std::sqrt(dot(a, a)); }

struct Segment {
    Vec a, b;
    double side(Vec point) const { return cross(b - a, point - a); }
    double squaredGap(Vec point) const {
        const Vec along = b - a;
        const Vec gap = point - a - along * std::clamp(dot(point - a, along) / (dot(along, along) + TINY), 0.0, 1.0);
        return dot(gap, gap);
    }
    bool comesWithin(const Segment &other, double margin) const {
        const double first = side(other.a), second = side(other.b), squared = margin * margin;
        if (first * second > 0 && std::min(first * first, second * second) > squared * dot(b - a, b - a)) return false;
        if (first * second < 0 && other.side(a) * other.side(b) < 0) return true;
        return std::min({squaredGap(other.a), squaredGap(other.b), other.squaredGap(a), other.squaredGap(b)}) <=
               squared;
    }
};

// A region's boundary. Each bucket, a metre a side, lists the segments within `margin` + HALF_STEP of it.
class Outline {
public:
    static constexpr double HALF_STEP = 0.5;  // m along a line, either way, that one bucket answers for

    Outline(const std::vector<Segment> &segments, Vec size, double margin)
        : margin_(margin), columns_(int(size.x) + 1), rows_(int(size.y) + 1), buckets_(columns_ * rows_) {
        const double reach = margin + HALF_STEP + M_SQRT1_2;
        for (int at = 0; at < columns_ * rows_; ++at)
            for (const Segment &segment : segments)
                if (segment.squaredGap({at % columns_ + 0.5, at / columns_ + 0.5}) <= reach * reach)
                    buckets_[at].push_back(segment);
    }

    bool touchesAround(const Segment &line, Vec point) const {
        const int at = std::clamp(int(point.y), 0, rows_ - 1) * columns_ + std::clamp(int(point.x), 0, columns_ - 1);
        for (const Segment &segment : buckets_[at])
            if (line.comesWithin(segment, margin_)) return true;
        return false;
    }

    bool touches(const Segment &line) const {
        const int pieces = int(length(line.b - line.a) / (2 * HALF_STEP)) + 1;
        for (int piece = 0; piece < pieces; ++piece)
            if (touchesAround(line, line.a + (line.b - line.a) * ((piece + 0.5) / pieces))) return true;
        return false;
    }

private:
    double margin_;
    int columns_, rows_;
    std::vector<std::vector<Segment>> buckets_;
};

struct Figures {
    Vec size, start, goal;
    double goalRadius, speed, radius, cell, tick, horizon, columns;
};
struct Enemy {
    double range, radius, cosHalfFov;
};
struct Pose {
    Vec at, facing;
    double turn;  // radians since the tick before; NaN if there was none, or if the enemy turned at once
};

// A move from one tick to a later one. It reaches `to` after `moving` ticks, and waits there.
struct Leg {
    Vec from, to;
    int first, last;
    double moving;
};

template <class Row>
std::vector<Row> readTable(std::istream &file) {
    int64_t bytes = 0;
    file.read(reinterpret_cast<char *>(&bytes), sizeof bytes);
    std::vector<Row> rows(bytes / sizeof(Row));
    file.read(reinterpret_cast<char *>(rows.data()), bytes);
    return rows;
}

class Rules : public Figures {
public:
    explicit Rules(std::istream &file)
        : Figures(readTable<Figures>(file).at(0)),
          enemies_(readTable<Enemy>(file)),
          poses_(readTable<Pose>(file)),
          room_(readTable<int8_t>(file)),
          sight_(readTable<uint8_t>(file)),
          floor_(readTable<Segment>(file), size, radius),
          opaque_(readTable<Segment>(file), size, GRAZE),
          cover_(readTable<Segment>(file)),
          perMetre_(1 / cell),
          perSecond_(1 / tick),
          columns_(int(columns)),
          lastTick_(int(sight_.size() / room_.size()) - 1) {}

    int tickAt(double time) const { return std::min(int(time * perSecond_ + 0.5), lastTick_); }
    bool isGoal(Vec place) const { return dot(place - goal, place - goal) <= goalRadius * goalRadius; }
    bool isInWall(Vec place) const { return room_[cellAt(place)] == ALWAYS_BLOCKED; }
    bool isAlwaysSeen(Vec place, int when) const { return sight_[when * room_.size() + cellAt(place)] & ALWAYS_SEEN; }

    // For a player who fits at one end of the line.
    bool canWalk(const Segment &line) const {
        const double distance = length(line.b - line.a);
        const Vec along = (line.b - line.a) * (1 / (distance + TINY));
        for (double walked = 0; walked < distance;) {
            const int room = room_[cellAt(line.a + along * walked)];
            if (room == ALWAYS_BLOCKED) return false;
            if (room <= 1 && floor_.touchesAround(line, line.a + along * (walked + Outline::HALF_STEP))) return false;
            walked += room > 1 ? (room - 1) * cell : 2 * Outline::HALF_STEP;
        }
        return true;
    }

    // At any tick after the leg's first.
    bool isSeenOn(const Leg &leg) const {
        const Vec stride = (leg.to - leg.from) * (1 / (leg.moving + TINY));
        Vec before = leg.from;
        for (int when = leg.first + 1; when <= leg.last; ++when) {
            const Vec place = leg.from + stride * std::min(double(when - leg.first), leg.moving);
            unsigned watchers = sight_[when * room_.size() + cellAt(place)];
            if (watchers & ALWAYS_SEEN) return true;
            for (; watchers; watchers &= watchers - 1)
                if (sees(__builtin_ctz(watchers), when, place, before)) return true;
            before = place;
        }
        return false;
    }

private:
    int cellAt(Vec place) const { return int(place.y * perMetre_) * columns_ + int(place.x * perMetre_); }

    bool isInCover(Vec place) const {
        bool inside = false;
        for (const Segment &side : cover_)
            inside ^= (side.a.y > place.y) != (side.b.y > place.y) && (side.side(place) > 0) == (side.b.y > side.a.y);
        return inside;
    }

    bool isClear(Vec eye, Vec place) const {
        const double distance = length(place - eye);
        return distance <= EYE_GAP || !opaque_.touches({eye + (place - eye) * (EYE_GAP / distance), place});
    }

    bool isExposed(const Enemy &enemy, Vec eye, Vec place) const {
        return length(place - eye) <= enemy.range && !isInCover(place) && isClear(eye, place);
    }

    // Whether the centre line passed over a player whose offset from the enemy went from `was` to `is`.
    static bool sweptOver(const Pose &before, const Pose &now, Vec was, Vec is) {
        if (std::isnan(now.turn)) return false;
        const double across = cross(before.facing, was);
        if (across * cross(now.facing, is) > 0 && dot(was, is) > 0 && std::abs(now.turn) < M_PI_2) return false;
        const double bearing = std::atan2(across, dot(before.facing, was));
        const double moved = std::atan2(cross(was, is), dot(was, is)) - now.turn;
        return std::floor(bearing / (2 * M_PI)) != std::floor((bearing + moved) / (2 * M_PI));
    }

    bool sees(int who, int when, Vec place, Vec lastPlace) const {
        const Enemy &enemy = enemies_[who];
        const Pose &now = poses_[who * (lastTick_ + 1) + when], &before = (&now)[-1];
        const Vec offset = place - now.at;
        const double distance = length(offset);
        if (distance <= enemy.radius) return isClear(now.at, place);
        if (dot(offset, now.facing) >= distance * enemy.cosHalfFov) return isExposed(enemy, now.at, place);
        return sweptOver(before, now, lastPlace - before.at, offset) && isExposed(enemy, now.at, place) &&
               isExposed(enemy, before.at, lastPlace);
    }

    std::vector<Enemy> enemies_;
    std::vector<Pose> poses_;     // (enemies, ticks)
    std::vector<int8_t> room_;    // (rows, columns) ALWAYS_BLOCKED, 0 for maybe, or else cells to the nearest of those
    std::vector<uint8_t> sight_;  // (ticks, rows, columns)
    Outline floor_, opaque_;
    std::vector<Segment> cover_;
    double perMetre_, perSecond_;
    int columns_, lastTick_;
};
