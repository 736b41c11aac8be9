#include "builds/python/isolation.hpp"
#include "builds/python/wheel_caches.hpp"
#include "catalog/codes.hpp"
#include "discover/additions.hpp"
#include "discover/locked_framework.hpp"
#include "discover/python_headers.hpp"
#include "discover/torch.hpp"
#include "handover/additions.hpp"
#include "memory_machine.hpp"
#include "session/framework.hpp"

namespace cudapick {
namespace {

PythonCommand python_command(const std::string& line) { return parse_python_command(shell_words(line)); }

TEST(PythonCommand, TellsTheToolAndItsJob) {
  const std::map<std::string, std::pair<PythonTool, PythonJob>> expected = {
      {"pip3.12 -q install x", {PythonTool::pip, PythonJob::install}},
      {"env MAX_JOBS=2 /env/bin/python -I -m pip wheel .", {PythonTool::pip, PythonJob::build}},
      {"python -mpip --cache-dir install list", {PythonTool::pip, PythonJob::other}},
      {"python -W ignore -m build", {PythonTool::build, PythonJob::build}},
      {"python train.py -m pip", {PythonTool::python, PythonJob::other}},
      {"uv -q pip sync requirements.txt", {PythonTool::uv, PythonJob::install}},
      {"uv --directory run add x", {PythonTool::uv, PythonJob::sync}},
      {"uv run pip install x", {PythonTool::uv, PythonJob::run}},
      {"pipx install x", {PythonTool::none, PythonJob::other}}};
  for (const auto& [line, kind] : expected) {
    const PythonCommand command = python_command(line);
    EXPECT_EQ(std::pair(command.tool, command.job), kind) << line;
  }
}

TEST(PythonCommand, ReadsOptionsInEachSpelling) {
  for (const char* spelling : {"-p env", "-penv", "-qp env", "--python env", "--python=env"}) {
    const PythonCommand command = python_command(formatted("uv pip install {} flash-attn", spelling));
    EXPECT_EQ(command.value("python"), "env") << spelling;
    EXPECT_THAT(command.operands, testing::ElementsAre("flash-attn")) << spelling;
  }
  EXPECT_FALSE(python_command("uv run python -p x").has("python"));
  EXPECT_THAT(python_command("uv add --editable ./lib").operands, testing::ElementsAre("./lib"));
}

TEST(DriverStub, HasEveryNameThatProgramsLink) {
  EXPECT_THAT(driver_functions("#define cuMemAlloc cuMemAlloc_v2\n#define cuCopy __CUDA_API_PTDS(cuCopy_v2)\n"
                               "CUresult CUDAAPI cuInit(unsigned int Flags);\n"),
              testing::ElementsAre("cuCopy_v2", "cuCopy_v2_ptds", "cuInit", "cuMemAlloc_v2"));
}

constexpr const char* k_forked_lock = R"(
[[package]]
name = "app"
source = { virtual = "." }
[package.optional-dependencies]
old = [{ name = "torch", version = "2.9.1" }]
new = [{ name = "torch", version = "2.16.0+cu132" }]
[[package]]
name = "nvidia-cuda-runtime-cu12"
version = "12.8.90"
wheels = []
[[package]]
name = "torch"
version = "2.9.1"
dependencies = [{ name = "nvidia-cuda-runtime-cu12" }]
wheels = []
[[package]]
name = "torch"
version = "2.16.0+cu132"
wheels = []
)";

class PythonProjects : public MemoryMachine {
 protected:
  PythonProjects() {
    m_platform.add_program("/usr/bin/python3.11");
    m_platform.add_file("/app/.venv/pyvenv.cfg", "home = /usr/bin\n");
    m_platform.add_link("/app/.venv/bin/python3", "/usr/bin/python3.11");
    m_platform.add_file("/app/pyproject.toml", "[project]\nname = 'app'\n");
    m_platform.add_file(m_packages / "README.txt");
    m_environment["HOME"] = "/home/me";
  }

  void add_torch(const std::string& version, const std::string& cuda) {
    m_platform.add_file(m_packages / "torch/version.py", formatted("__version__ = '{}'\ncuda = '{}'\n", version, cuda));
    m_platform.add_file(m_packages / "torch/include" / k_torch_cuda_header, "#include <ATen/cuda/Light.h>\n");
    m_platform.add_file(m_packages / "torch/include/ATen/cuda/Light.h",
                        "#include <cusparse.h>\n#include <cublas_v2.h>\n");
  }

  void add_component(const Path& prefix, const std::string& name, const std::string& header) {
    m_platform.add_file(prefix / "include" / header);
    m_platform.add_file(prefix / "lib" / ("lib" + name + ".so.12"));
  }

  Needs needs_of(const std::string& line, Request request = Request().set("for", "torch")) {
    Machine here = machine();
    for (const Setting& setting : settings_of_python_command(here, python_command(line)))
      request.set(setting.key, setting.value, setting.origin);
    return parse_needs(request);
  }

  Framework framework_of(const std::string& line, const char* name = "torch") {
    Machine here = machine();
    return find_framework(here, needs_of(line), *find_framework_kind(name)).value_or(Framework{});
  }

  std::vector<Finding> isolation_of(const std::string& line) {
    Machine here = machine();
    return foresee_isolation(here, needs_of(line), python_command(line), framework_of(line));
  }

  const Path m_packages = "/app/.venv/lib/python3.11/site-packages";
};

TEST_F(PythonProjects, UvTakesTheProjectsEnvironmentWhateverIsActive) {
  add_torch("2.6.0+cu124", "12.4");
  m_environment["VIRTUAL_ENV"] = "/elsewhere";
  EXPECT_EQ(framework_of("uv sync --project /app").version, "2.6.0+cu124");
  EXPECT_EQ(framework_of("uv pip install -p /app/.venv x").version, "2.6.0+cu124");
  EXPECT_EQ(framework_of("uv --directory /app pip install x").version, "");
  m_environment.erase("VIRTUAL_ENV");
  EXPECT_EQ(framework_of("uv --directory /app pip install x").version, "2.6.0+cu124");
  m_environment["UV_PROJECT_ENVIRONMENT"] = "other";
  EXPECT_EQ(framework_of("uv sync --project /app").version, "");
}

TEST_F(PythonProjects, TheLockedTorchCountsUntilItIsInstalled) {
  m_platform.add_file("/app/uv.lock", k_forked_lock);
  EXPECT_EQ(framework_of("uv sync --project /app --extra old").cuda, (Version{{12, 8}}));
  EXPECT_THROW(framework_of("uv sync --project /app"), Error);
  add_torch("2.9.1+cu128", "12.8");
  EXPECT_EQ(framework_of("uv sync --project /app").folder, m_packages / "torch");
  EXPECT_EQ(framework_of("uv sync --project /app --extra new").cuda, (Version{{13, 2}}));
  EXPECT_EQ(framework_of("uv run --no-sync --project /app --extra new x").cuda, (Version{{12, 8}}));
}

TEST_F(PythonProjects, JaxAndCupyTakeTheReleaseOfTheRuntimeBesideThem) {
  for (const char* name : {"jax/__init__.py", "jax_cuda12_plugin-0.8.1.dist-info/RECORD", "cupy/__init__.py",
                           "cupy_cuda13x-14.0.0.dist-info/RECORD", "nvidia_cuda_runtime_cu12-12.9.79.dist-info/RECORD"})
    m_platform.add_file(m_packages / name);
  EXPECT_EQ(framework_of("uv sync --project /app", "jax").cuda, (Version{{12, 9}}));
  EXPECT_EQ(framework_of("uv sync --project /app", "cupy").cuda, (Version{{13}}));
}

TEST_F(PythonProjects, TorchsDemandsAreReadFromItsFiles) {
  add_torch("2.16.0", "12.4");
  m_platform.add_file(m_packages / "torch/include/ATen/ATen.h", "#if __cplusplus < 202002L\n");
  m_platform.add_file(m_packages / "torch/include/c10/util/C++17.h", "#if defined(__GNUC__) && __GNUC__ < 9\n");
  m_platform.add_file(m_packages / "torch/utils/cpp_extension.py",
                      "CUDA_GCC_VERSIONS: Map = {\n '12.4': (MINIMUM, (14, 0)),\n}\n"
                      "CUDA_CLANG_VERSIONS: Map = {\n '12.3': ((7, 0), (16, 0)),\n '12.4': ((7, 0), (17, 0)),\n}\n");
  Machine here = machine();
  const TorchDemands demands = read_torch_demands(here, framework_of("uv sync --project /app"), {{12, 4}});
  EXPECT_EQ(demands.standard, 20);
  EXPECT_EQ(std::pair(demands.gcc.lowest, demands.gcc.highest), std::pair(std::optional(9), std::optional(13)));
  EXPECT_EQ(demands.clang.highest, 16);
  EXPECT_THAT(demands.components, testing::UnorderedElementsAre("cublas", "cusparse"));
}

TEST_F(PythonProjects, TorchsWheelsCompleteOnlyToolkitsOfTheirMajor) {
  add_torch("2.6.0", "12.4");
  add_component(m_packages / "nvidia/cublas", "cublas", "cublas_v2.h");
  Machine here = machine();
  const Needs needs = with_framework(here, needs_of("uv sync --project /app")).front();
  EXPECT_THAT(mapped(needs.libraries, &LibraryNeed::name), testing::ElementsAre("cusparse"));

  std::vector<Toolkit> toolkits = {m_toolchain.toolkit, add_toolkit({{12, 9}}), add_toolkit({{12, 6}}),
                                   add_toolkit({{13, 0}})};
  for (const size_t index : {0, 1}) toolkits[index].components = {{.name = "cublas", .prefix = toolkits[index].root}};
  complete_toolkits(here, needs, toolkits);
  const auto counts = mapped(toolkits, [](const Toolkit& toolkit) { return added_components(toolkit).size(); });
  EXPECT_THAT(counts, testing::ElementsAre(1, 0, 1, 0));

  FileTree tree;
  join_added_components(here, toolkits[0], {"include", "lib"}, tree);
  EXPECT_EQ(tree.target_of("lib/libcublas.so"), m_packages / "nvidia/cublas/lib/libcublas.so.12");
}

TEST_F(PythonProjects, AnInstalledComponentJoinsOnlyItsOwnRelease) {
  add_component("/data/installed/cusparse-cuda12.4/nvidia/cusparse", "cusparse", "cusparse.h");
  m_platform.add_file("/data/installed/cusparse-cuda12.4.receipt");
  std::vector<Toolkit> toolkits = {m_toolchain.toolkit, add_toolkit({{12, 9}})};
  Machine here = machine();
  complete_toolkits(here, {}, toolkits);
  EXPECT_THAT(mapped(toolkits[0].components, &Library::name), testing::ElementsAre("cusparse"));
  EXPECT_THAT(toolkits[1].components, testing::IsEmpty());
}

TEST_F(PythonProjects, AToolkitFromWheelsGetsNvvmAndCcclWhereBuildsLook) {
  const Path root = m_packages / "nvidia/cu13";
  m_platform.add_file(root / "lib/libnvvm.so.4");
  m_platform.add_file(root / "nvvm/bin/cicc");
  m_platform.add_file(root / "cuda_cccl/lib/cmake/cub/cub-config.cmake");
  m_toolchain.toolkit = {.root = root, .layout = Layout::wheels, .stubs_dir = root / "stubs"};
  FileTree tree;
  tree.link("nvvm", root / "nvvm");
  Machine here = machine();
  fill_toolkit_gaps(here, m_toolchain, {"include", "lib"}, tree);
  EXPECT_THAT(tree.names_in("nvvm"), testing::ElementsAre("bin", "lib64"));
  EXPECT_EQ(tree.target_of("nvvm/lib64/libnvvm.so"), root / "lib/libnvvm.so.4");
  EXPECT_TRUE(tree.holds("lib/cmake/cub/cub-config.cmake"));
}

TEST_F(PythonProjects, AnotherMajorThanTorchsIsRefused) {
  add_torch("2.6.0", "12.4");
  Machine here = machine();
  const auto with_cuda = [&](const char* cuda) {
    return with_framework(here, needs_of("uv sync --project /app", Request().set("for", "torch").set("cuda", cuda)));
  };
  EXPECT_THROW(with_cuda(">=13"), Error);
  EXPECT_EQ(with_cuda("12.9.86").size(), 2);
}

TEST_F(PythonProjects, IsolationIsForeseenWithItsCure) {
  add_torch("2.6.0+cu124", "12.4");
  const auto require = [&](const std::string& torch, const std::string& more = "") {
    m_platform.add_file("/app/pyproject.toml",
                        formatted("[project]\nname = 'app'\n[build-system]\nrequires = ['{}']\n{}", torch, more));
  };
  require("Torch >=2");
  const std::vector<Finding> findings = isolation_of("uv pip install -p /app/.venv -e /app[dev]");
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].severity, Severity::warning);
  EXPECT_THAT(findings[0].remedy, testing::HasSubstr("--no-build-isolation"));
  EXPECT_THAT(isolation_of("uv sync --project /app").at(0).remedy, testing::HasSubstr("app = [{ requirement"));
  EXPECT_THAT(isolation_of("uv pip install -p /app/.venv --no-build-isolation /app"), testing::IsEmpty());
  EXPECT_EQ(isolation_of("uv pip install -p /app/.venv gsplat").at(0).severity, Severity::note);

  require("torch==2.6.0");
  EXPECT_THAT(isolation_of("uv sync --project /app"), testing::IsEmpty());
  require("torch", "[tool.uv.extra-build-dependencies]\napp = [{ requirement = 'torch', match-runtime = true }]\n");
  EXPECT_THAT(isolation_of("uv sync --project /app"), testing::IsEmpty());
}

TEST_F(PythonProjects, ACacheLiesInTheOneThatTheUserChose) {
  const auto users_of = [&](const std::string& line) {
    Machine here = machine();
    return texts_of(mapped(wheel_caches(here, python_command(line), std::nullopt, "a"), &WheelCache::users));
  };
  EXPECT_THAT(users_of("make"), testing::IsEmpty());
  EXPECT_THAT(users_of("pip install x"), testing::ElementsAre("/home/me/.cache/pip"));
  EXPECT_THAT(users_of("pip install --no-cache-dir x"), testing::IsEmpty());
  m_platform.add_file("/home/me/.cache/pip/http-v2/a");
  EXPECT_THAT(users_of("make"), testing::ElementsAre("/home/me/.cache/pip"));
  EXPECT_THAT(users_of("pip cache purge"), testing::IsEmpty());
  m_environment["PIP_NO_CACHE_DIR"] = "off";
  EXPECT_THAT(users_of("pip install x"), testing::IsEmpty());
  m_environment.erase("PIP_NO_CACHE_DIR");
  m_platform.add_file("/home/me/.config/pip/pip.conf", "[global]\r\ncache_dir = ~/wheels\r\n");
  EXPECT_THAT(users_of("pip install x"), testing::ElementsAre("/home/me/wheels"));
  m_environment["PIP_NO_CACHE_DIR"] = "1";
  m_platform.add_file("/app/pyproject.toml", "[tool.ruff]\ncache-dir = 'ruff'\n[tool.uv]\ncache-dir = 'own'\n");
  EXPECT_THAT(users_of("uv --directory /app sync"), testing::ElementsAre("/app/own"));
  EXPECT_THAT(users_of("uv --directory /app sync --cache-dir=/c"), testing::ElementsAre("/c"));
}

TEST(PythonHeaders, TheRemedyNamesTheDistributionsPackage) {
  PythonEnvironment python{.base_folder = "/usr", .version = {{3, 12}}};
  EXPECT_THAT(python_headers_remedy(python, {"ubuntu"}), testing::HasSubstr("apt install python3.12-dev"));
  python.base_folder = "/opt/python";
  EXPECT_THAT(python_headers_remedy(python, {"ubuntu"}), testing::Not(testing::HasSubstr("apt")));
}

}  // namespace
}  // namespace cudapick
