#include <gmock/gmock.h>

#include <random>

#include "machine/machine.hpp"
#include "os/folders.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

namespace fs = std::filesystem;

class Tree {
 public:
  Tree(Path root, unsigned seed) : m_root(std::move(root)), m_random(seed) { fs::create_directories(m_root); }

  Path any_path(bool may_climb = false) {
    Path path = m_root / "a";
    for (unsigned depth = pick(4); depth > 0; --depth) path /= Strings{"a", "b", ".."}[pick(may_climb ? 3 : 2)];
    return path;
  }

  void change() {
    std::error_code ignored;
    const Path path = any_path();
    switch (pick(7)) {
      case 0: fs::remove_all(path, ignored); break;
      case 1: fs::create_symlink(any_path().lexically_relative(path.parent_path()), path, ignored); break;
      case 2: fs::create_symlink(any_path(), path, ignored); break;
      case 3: fs::permissions(path, fs::perms::all, ignored); break;
      case 4: fs::copy_file("/bin/sh", path, ignored); break;
      default: fs::create_directories(path, ignored);
    }
  }

 private:
  unsigned pick(unsigned count) { return m_random() % count; }

  Path m_root;
  std::mt19937 m_random;
};

TEST(FreshnessProperty, ARememberedResultIsWhatLookingAgainWouldGive) {
  const ScratchFolder scratch(process_environment());
  const Environment environment = {{"CUDAPICK_CACHE_DIR", (scratch.path() / "cache").string()}};
  int reused = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    Tree tree(scratch.path() / formatted("trees/{}/top/top/top", seed), seed);
    std::vector<Path> paths(6);
    std::ranges::generate(paths, [&] { return tree.any_path(true); });
    const auto look = [&](Machine& machine) {
      --reused;
      Environment seen = {{"names", joined(machine.names(paths[0]), " ")},
                          {"matching", joined(texts_of(machine.children_of_busy(paths[1], "b")), " ")},
                          {"real", machine.real(paths[2]).string()}};
      for (const Path& path : paths)
        seen[path.string()] = formatted("{} {}", machine.exists(path), machine.everyone_writes(path));
      return seen;
    };
    for (int step = 0; step < 20; ++step) {
      tree.change();
      Machine machine(environment, "/bin/sh");
      reused += 2;
      const auto remembered = machine.remember<Environment>("test", std::to_string(seed), look);
      ASSERT_EQ(remembered, look(machine)) << "seed " << seed << ", step " << step;
    }
  }
  EXPECT_GT(reused, 200);
}

}  // namespace
}  // namespace cudapick
