// Boost.Geometry's R-tree over moving 3D boxes. It holds the same fat boxes as rtree.Dynamic: an item is removed and
// inserted again only when it leaves its own, and a query decides on the true bounds.
#include <boost/geometry.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/iterator/function_output_iterator.hpp>
#include <boost/version.hpp>

#include "serve.h"

namespace bg = boost::geometry;
namespace bgi = bg::index;
using Point = bg::model::point<float, 3, bg::cs::cartesian>;
using Box = bg::model::box<Point>;
using Item = std::pair<Box, int32_t>;

struct SameID {
  bool operator()(const Item& a, const Item& b) const { return a.second == b.second; }
};

static float margin;
static std::vector<Box> boxes, queries;
static std::vector<int32_t> found;

static std::vector<Box> parse(const std::vector<float>& v) {
  std::vector<Box> out;
  for (size_t i = 0; i < v.size(); i += 6) out.push_back(Box({v[i], v[i + 1], v[i + 2]}, {v[i + 3], v[i + 4], v[i + 5]}));
  return out;
}

static Point shift(const Point& p, float by) { return {p.get<0>() + by, p.get<1>() + by, p.get<2>() + by}; }
static Box fatten(const Box& b) { return {shift(b.min_corner(), -margin), shift(b.max_corner(), margin)}; }

struct Tree {
  virtual ~Tree() = default;
  virtual void update() = 0;
  virtual size_t ask(const Box& q) = 0;
};

template <class Parameters, bool Repack = false>
struct Fat : Tree {
  bgi::rtree<Item, Parameters, bgi::indexable<Item>, SameID> tree;
  std::vector<Item> fat;

  void update() override {
    if (fat.empty()) {
      for (auto& b : boxes) fat.push_back({fatten(b), fat.size()});
      tree = decltype(tree)(fat.begin(), fat.end());
    }
    for (size_t id = 0; id < boxes.size(); id++) {
      if (bg::covered_by(boxes[id], fat[id].first)) continue;
      if constexpr (!Repack) tree.remove(fat[id]);
      fat[id].first = fatten(boxes[id]);
      if constexpr (!Repack) tree.insert(fat[id]);
    }
    if constexpr (Repack) tree = decltype(tree)(fat.begin(), fat.end());
  }

  size_t ask(const Box& q) override {
    size_t n = 0;
    tree.query(bgi::intersects(q), boost::make_function_output_iterator([&](const Item& i) {
                 found[n] = i.second;
                 n += bg::intersects(boxes[i.second], q);
               }));
    return n;
  }
};

int main() {
  std::pair<const char*, Tree*> trees[] = {
      {"linear, 16 to a node", new Fat<bgi::linear<16>>},
      {"linear, 32 to a node", new Fat<bgi::linear<32>>},
      {"quadratic, 8 to a node", new Fat<bgi::quadratic<8>>},
      {"quadratic, 16 to a node", new Fat<bgi::quadratic<16>>},
      {"quadratic, 32 to a node", new Fat<bgi::quadratic<32>>},
      {"R*, 16 to a node", new Fat<bgi::rstar<16>>},
      {"R* without reinsertion, 16 to a node", new Fat<bgi::rstar<16, 4, 0>>},
      {"packed afresh each tick, 16 to a node", new Fat<bgi::linear<16>, true>},
      {"packed afresh each tick, 32 to a node", new Fat<bgi::linear<32>, true>},
  };
  std::string greeting = "Boost.Geometry 1." + std::to_string(BOOST_VERSION / 100 % 1000);
  for (auto& t : trees) greeting += std::string("\n") + t.first;
  return serve(greeting, [&](const std::string& verb, int config, std::vector<float>& data) {
    Tree* tree = trees[config].second;
    std::vector<double> answers;
    if (verb == "margin") {
      margin = data.at(0);
    } else if (verb == "boxes" || verb == "queries") {
      (verb == "boxes" ? boxes : queries) = parse(data);
      found.resize(boxes.size() + 1);
    } else if (verb == "tick") {
      return timed([&] {
        tree->update();
        for (auto& q : queries) tree->ask(q);
      });
    } else if (verb == "tick-answers") {
      for (auto& q : queries) answers.push_back(digest(found.data(), tree->ask(q)));
    } else {
      fail("unknown request " + verb);
    }
    reply(answers);
  });
}
