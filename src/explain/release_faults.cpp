#include "catalog/codes.hpp"
#include "catalog/titles.hpp"
#include "explain/context.hpp"

// Projects that need something which only some releases of the toolkit have.
namespace cudapick {
namespace {

/// Only the option's name is passed on, and nothing is compiled, since it comes from the log.
bool knows_option(Machine& machine, const Toolkit& toolkit, const std::string& option) {
  const ProcessResult result = machine.run({toolkit.nvcc.string(), "--version", option});
  return result.ending == Ending::exited && !contains(result.errors + result.output, "Unknown option");
}

bool declares(Machine& machine, const Toolkit& toolkit, const std::string& name) {
  static const Pattern k_header(R"(.*\.(h|hpp))");
  // Comments go on speaking of what was removed.
  const Pattern declaration(formatted(R"((?m)^[ \t]*(?:[\w#}}][^\n/]*\W)?{}\b)", Pattern::escaped(name)));
  for (const Path& folder : toolkit.include_dirs) {
    for (const Path& header : machine.children(folder, k_header)) {
      const std::string text = machine.read(header).value_or("");
      if (contains(text, name) && declaration.found_in(text)) return true;
    }
  }
  return false;
}

/// What the build asked for, and a test of whether a toolkit has it. The test is empty when the log does not tell.
std::pair<std::string, std::function<bool(const Toolkit&)>> wanted_feature(const SymptomContext& context) {
  Machine* machine = &context.machine;
  if (const std::string option = context.symptom.fact("option"); !option.empty()) {
    const std::string dashed = option.starts_with('-') ? option : "-" + option;
    return {"the option " + dashed, [=](const Toolkit& toolkit) { return knows_option(*machine, toolkit, dashed); }};
  }
  if (const std::string library = context.symptom.fact("target"); !library.empty()) {
    return {"the library " + library, [=](const Toolkit& toolkit) {
              return !machine->first_in(toolkit.library_dirs, "lib" + library + ".so").empty();
            }};
  }
  if (const std::string header = context.symptom.fact("header"); !header.empty())
    return {header, [=](const Toolkit& toolkit) { return !machine->first_in(toolkit.include_dirs, header).empty(); }};
  if (const auto oldest = Version::parse(context.symptom.fact("oldest_cuda")))
    return {"the release that it asks for", [=](const Toolkit& toolkit) { return toolkit.version >= *oldest; }};
  std::string name = context.symptom.fact("identifier");
  if (contains(context.symptom.line, "texture") && name.empty()) name = "cudaBindTexture";
  if (name.empty()) return {};
  return {name, [=](const Toolkit& toolkit) { return declares(*machine, toolkit, name); }};
}

}  // namespace

void inspect_release(const SymptomContext& context, Advice& advice) {
  advice.attempts.clear();
  const auto [feature, is_in] = wanted_feature(context);
  if (!is_in) return;
  const std::vector<const Toolkit*> fit =
      filtered(context.sound_toolkits(), [&, &is_in = is_in](const Toolkit* one) { return is_in(*one); });
  if (fit.empty()) {
    advice.observations.push_back("no installed toolkit has " + feature);
    return;
  }
  if (has(fit, context.toolkit)) {
    advice.observations.push_back(
        formatted("{} has {}, so the build used another toolkit, or does not include or enable it",
                  title(*context.toolkit), feature));
    return;
  }
  for (const Toolkit* toolkit : fit) {
    advice.observations.push_back(formatted("{} has {}", located(*toolkit), feature));
    advice.attempts.push_back(Request{}.set("cuda", toolkit->version.release().text()));
  }
  advice.remedy = formatted("build with {}", title(*fit[0]));
  if (context.toolkit != nullptr)
    advice.code = fit[0]->version > context.toolkit->version ? code::toolkit_too_old : code::toolkit_too_new;
}

}  // namespace cudapick
