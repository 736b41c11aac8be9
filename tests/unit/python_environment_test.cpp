#include "discover/python_environment.hpp"

#include "memory_machine.hpp"

namespace cudapick {
namespace {

class PythonFinder : public MemoryMachine {
 protected:
  PythonFinder() {
    m_platform.add_program("/usr/bin/python3.11");
    m_platform.add_link("/usr/bin/python3", "python3.11");
    m_platform.add_file("/usr/lib/python3.11/os.py");
    m_platform.add_file("/usr/lib/python3/dist-packages/six-1.16.0.dist-info/METADATA");
    m_platform.add_file("/usr/local/lib/python3.11/dist-packages/Foo_Bar-2.0+cu124.dist-info/METADATA");
    m_environment["HOME"] = "/home/me";
  }

  void add_venv(const Path& folder, const std::string& more = "") {
    m_platform.add_file(folder / "pyvenv.cfg", "home = /usr/bin\r\n" + more);
    m_platform.add_link(folder / "bin/python3", "/usr/bin/python3");
    m_platform.add_file(folder / "lib/python3.11/site-packages/README.txt");
  }

  PythonEnvironment found(const Request& request = {}) {
    Machine here = machine();
    return find_python(here, parse_needs(request)).value_or(PythonEnvironment{});
  }
};

TEST_F(PythonFinder, ReadsTheSystemsPython) {
  const PythonEnvironment python = found();
  EXPECT_EQ(python.version, (Version{{3, 11}}));
  EXPECT_EQ(python.site_packages, "/usr/local/lib/python3.11/dist-packages");
  EXPECT_EQ(python.include_dir, "/usr/include/python3.11");
  EXPECT_FALSE(python.is_chosen);
  Machine here = machine();
  EXPECT_THAT(mapped(installed_packages(here, python), &PythonPackage::name), testing::ElementsAre("foo-bar", "six"));
}

TEST_F(PythonFinder, ANamedEnvironmentBeatsTheActiveOne) {
  add_venv("/active");
  add_venv("/named", "uv = 0.14.0\n");
  m_environment["VIRTUAL_ENV"] = "/active";
  EXPECT_EQ(found().folder, "/active");
  EXPECT_EQ(found().installer, PythonInstaller::pip);
  for (const char* spelling : {"/named", "/named/bin", "\"/named/bin/python3\""}) {
    const PythonEnvironment python = found(Request().set("python", spelling));
    EXPECT_EQ(python.folder, "/named");
    EXPECT_EQ(python.installer, PythonInstaller::uv);
    EXPECT_TRUE(python.is_chosen);
  }
  EXPECT_THROW(found(Request().set("python", "/nowhere")), Error);
}

TEST_F(PythonFinder, FollowsPathFilesAndTheSystemsPackages) {
  add_venv("/env", "include-system-site-packages = true\n");
  m_platform.add_file("/env/lib/python3.11/site-packages/own.pth", "# note\nimport os\n/source\n");
  m_platform.add_file("/source/module.py");
  EXPECT_THAT(texts_of(found(Request().set("python", "/env")).package_folders),
              testing::ElementsAre("/env/lib/python3.11/site-packages", "/source",
                                   "/usr/local/lib/python3.11/dist-packages", "/usr/lib/python3/dist-packages"));
}

}  // namespace
}  // namespace cudapick
