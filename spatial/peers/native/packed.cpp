// Boost.Geometry's packed R-tree over 2D boxes. Packing ignores the splitting algorithm, so only the node size varies.
#include <boost/geometry.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/iterator/function_output_iterator.hpp>
#include <boost/version.hpp>

#include "serve.h"

namespace bg = boost::geometry;
namespace bgi = bg::index;
using Point = bg::model::point<float, 2, bg::cs::cartesian>;
using Box = bg::model::box<Point>;
using Item = std::pair<Box, int32_t>;

static std::vector<Item> items, queries;
static std::vector<int32_t> found;

static std::vector<Item> parse(const std::vector<float>& v) {
  std::vector<Item> out;
  for (size_t i = 0; i < v.size(); i += 4) out.push_back({Box({v[i], v[i + 1]}, {v[i + 2], v[i + 3]}), i / 4});
  return out;
}

struct Tree {
  virtual ~Tree() = default;
  virtual void handle(const std::string& verb) = 0;
};

template <size_t Width>
struct Packed : Tree {
  bgi::rtree<Item, bgi::linear<Width>> tree;

  template <class Predicate>
  size_t ask(const Predicate& p) {
    int32_t* out = found.data();
    return tree.query(p, boost::make_function_output_iterator([&](const Item& i) { *out++ = i.second; }));
  }

  void handle(const std::string& verb) override {
    std::vector<double> answers;
    if (verb == "build") {
      tree.clear();
      return timed([&] { tree = decltype(tree)(items.begin(), items.end()); });
    } else if (verb == "search") {
      return timed([&] { for (auto& q : queries) ask(bgi::intersects(q.first)); });
    } else if (verb == "nearest") {
      return timed([&] { for (auto& q : queries) ask(bgi::nearest(q.first.min_corner(), 10)); });
    } else if (verb == "search-answers") {
      for (auto& q : queries) answers.push_back(digest(found.data(), ask(bgi::intersects(q.first))));
    } else if (verb == "nearest-answers") {
      for (auto& q : queries) {
        double sum = 0;
        for (size_t i = 0, n = ask(bgi::nearest(q.first.min_corner(), 10)); i < n; i++)
          sum += 1 + bg::distance(q.first.min_corner(), items[found[i]].first);
        answers.push_back(sum);
      }
    } else {
      fail("unknown request " + verb);
    }
    reply(answers);
  }
};

int main() {
  std::string greeting = "Boost.Geometry 1." + std::to_string(BOOST_VERSION / 100 % 1000);
  greeting += "\n8 to a node\n16 to a node\n32 to a node\n64 to a node\n128 to a node";
  Tree* trees[] = {new Packed<8>, new Packed<16>, new Packed<32>, new Packed<64>, new Packed<128>};
  return serve(greeting, [&](const std::string& verb, int config, std::vector<float>& data) {
    if (verb == "boxes" || verb == "queries") {
      (verb == "boxes" ? items : queries) = parse(data);
      found.resize(items.size());
      reply(std::string());
    } else {
      trees[config]->handle(verb);
    }
  });
}
