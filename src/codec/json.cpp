#include "codec/json.hpp"

#include "catalog/layouts.hpp"
#include "catalog/mechanisms.hpp"
#include "codec/encoding.hpp"
#include "model/names.hpp"
#include "model/trial_result.hpp"

namespace cudapick {
namespace {

template <class Value>
void read_field(const Json& json, const char* name, Value& value) {
  // A field that an older snapshot lacks keeps its default.
  if (const auto found = json.find(name); found != json.end()) found->get_to(value);
}

/// Version 1 of snapshots has only the source's text.
Via via_of_source(const Origin& origin) {
  if (origin.source == "the default") return Via::default_compiler;
  if (origin.source == "cudapick install") return Via::install;
  if (origin.source.starts_with("cudapick.lock")) return Via::lock_file;
  if (has(default_roots(), Path(origin.source))) return Via::default_root;
  return origin.source.starts_with('/') ? Via::folder : Via::name;
}

}  // namespace

/// An unknown name is read as `fallback`.
#define CUDAPICK_DEFINE_ENUM_JSON(Type, fallback)                                             \
  void to_json(Json& json, const Type& value) { json = name_of(value); }                      \
  void from_json(const Json& json, Type& value) {                                             \
    const auto& names = names_of(Type{});                                                     \
    const auto found = std::ranges::find(names, json.get_ref<const std::string&>());          \
    value = found == names.end() ? Type::fallback : static_cast<Type>(found - names.begin()); \
  }

#define CUDAPICK_WRITE_FIELD(field) json[#field] = value.field;
#define CUDAPICK_READ_FIELD(field) read_field(json, #field, value.field);
#define CUDAPICK_EACH(step, ...) NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(step, __VA_ARGS__))
#define CUDAPICK_DEFINE_JSON(Type, ...)                                                            \
  void to_json(Json& json, const Type& value) { CUDAPICK_EACH(CUDAPICK_WRITE_FIELD, __VA_ARGS__) } \
  void from_json(const Json& json, Type& value) {                                                  \
    json.get_ref<const Json::object_t&>();                                                         \
    CUDAPICK_EACH(CUDAPICK_READ_FIELD, __VA_ARGS__)                                                \
  }

void to_json(Json& json, const Version& value) { json = value.known() ? Json(value.text()) : Json(); }

void from_json(const Json& json, Version& value) {
  value = json.is_null() ? Version{} : Version::parse(json.get_ref<const std::string&>()).value_or(Version{});
}

CUDAPICK_DEFINE_ENUM_JSON(Severity, note)
CUDAPICK_DEFINE_ENUM_JSON(Family, other)
CUDAPICK_DEFINE_ENUM_JSON(CudaCompiler, other)
CUDAPICK_DEFINE_ENUM_JSON(Verdict, unproved)
CUDAPICK_DEFINE_ENUM_JSON(Rank, other)
CUDAPICK_DEFINE_ENUM_JSON(Via, name)

void to_json(Json& json, const Code& value) { json = value.name(); }

void from_json(const Json& json, Code& value) { value = Code(json.get_ref<const std::string&>()); }

void to_json(Json& json, const Layout& value) { json = layout_kind(value).name; }

void from_json(const Json& json, Layout& value) {
  const auto found = std::ranges::find(layout_kinds(), json.get_ref<const std::string&>(), &LayoutKind::name);
  value = found == layout_kinds().end() ? Layout::other : found->layout;
}

void to_json(Json& json, const Finding& value) {
  CUDAPICK_EACH(CUDAPICK_WRITE_FIELD, code, severity, message, remedy, details)
  if (!value.toolkit.empty()) json["toolkit"] = value.toolkit;
  if (value.asks_for_install) json["asks_for_install"] = true;
}

void from_json(const Json& json, Finding& value) {
  json.get_ref<const Json::object_t&>();
  CUDAPICK_EACH(CUDAPICK_READ_FIELD, code, severity, message, remedy, details, toolkit, asks_for_install)
}

void to_json(Json& json, const Defect& value) {
  to_json(json, static_cast<const Finding&>(value));
  json["missing_file"] = value.missing_file;
}

void from_json(const Json& json, Defect& value) {
  from_json(json, static_cast<Finding&>(value));
  // Version 1 of snapshots has only the message.
  constexpr std::string_view k_lacks = "it lacks ";
  if (value.message.starts_with(k_lacks)) value.missing_file = value.message.substr(k_lacks.size());
  CUDAPICK_READ_FIELD(missing_file)
}

void to_json(Json& json, const Origin& value) { CUDAPICK_EACH(CUDAPICK_WRITE_FIELD, rank, order, source, via) }

void from_json(const Json& json, Origin& value) {
  json.get_ref<const Json::object_t&>();
  CUDAPICK_EACH(CUDAPICK_READ_FIELD, rank, order, source, via)
  if (!json.contains("via")) value.via = via_of_source(value);
}

void to_json(Json& json, const Mechanism& value) {
  json["name"] = name_of(value.kind);
  CUDAPICK_EACH(CUDAPICK_WRITE_FIELD, action, reason)
}

void from_json(const Json& json, Mechanism& value) {
  value.kind = mechanism_named(json.value("name", "")).value_or(MechanismKind{});
  CUDAPICK_EACH(CUDAPICK_READ_FIELD, action, reason)
}

// clang-format off
CUDAPICK_DEFINE_JSON(Setting, key, value, origin)
CUDAPICK_DEFINE_JSON(Request, settings)
CUDAPICK_DEFINE_JSON(CxxRuntime, file, glibcxx, cxxabi)
CUDAPICK_DEFINE_JSON(Library, version, origins, defects, name, header_version, cuda, prefix, include_dir, file,
                     is_static, needed_runtime, bundled_runtime, has_run_path, dll, needed_glibc, gpu_code)
CUDAPICK_DEFINE_JSON(CompilerBounds, lowest, highest)
CUDAPICK_DEFINE_JSON(Toolkit, version, origins, defects, root, nvcc, layout, is_classic, tool_dirs, include_dirs,
                     library_dirs, stubs_dir, cicc, libdevice_dir, cudart, profile_flags, gcc, clang, msvc,
                     architectures, components, msbuild_dir, cross_target)
CUDAPICK_DEFINE_JSON(VisualStudio, root, version, name, default_toolset, is_registered)
CUDAPICK_DEFINE_JSON(Compiler, version, origins, defects, family, cxx, wrapper, backend, flags, target, glibc,
                     uses_libcxx, runtime, include_dirs, link_dirs, studio, lowest_cuda, default_architecture)
CUDAPICK_DEFINE_JSON(MpiWrapper, program, origin)
CUDAPICK_DEFINE_JSON(Gpu, name, architecture)
CUDAPICK_DEFINE_JSON(System, id, like, version, processor, glibc, runtime, codename)
CUDAPICK_DEFINE_JSON(Driver, cuda, library, gpus, status)
CUDAPICK_DEFINE_JSON(Inventory, system, toolkits, compilers, project_compiler, libraries, driver, settings, findings,
                     mpi_wrappers, cuda_compiler, cross_processor)
CUDAPICK_DEFINE_JSON(Architecture, number, variant, sass, ptx)
CUDAPICK_DEFINE_JSON(VariableChange, name, value, separator)

CUDAPICK_DEFINE_JSON(CMakeVariable, name, type, value)
CUDAPICK_DEFINE_JSON(Handover, root, nvcc, view, unaided, variables, cmake_variables, compile_flags, link_flags,
                     cmake_script, meson_file, mechanisms, clang, real_root, library_roots, link_variables, steering)
CUDAPICK_DEFINE_JSON(Toolchain, toolkit, host, host_is_pinned, project_compiler, replaces_project_compiler, libraries,
                     architectures, architectures_are_pinned, standard, allows_unsupported_compiler, repaired_functions, verdict, proof_seconds,
                     toolkit_pin, toolkit_reason, host_reason, architecture_reason, handover, mpi_wrapper, cuda_compiler,
                     spare_host, was_started, target_is_pinned, unknown_compiler)
CUDAPICK_DEFINE_JSON(Rejection, path, title, code, reason)
CUDAPICK_DEFINE_JSON(Answer, toolchain, findings, rejections)
CUDAPICK_DEFINE_JSON(TrialResult, verdict, blame, library, code, evidence, clashing_functions, seconds, was_started)
// clang-format on

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

template <class Value>
std::string encode(const Value& value) {
  std::string bytes;
  Json::to_msgpack(Json(value), bytes);
  return bytes;
}

template <class Value>
Value decode(std::string_view bytes) {
  return Json::from_msgpack(bytes).get<Value>();
}

#define CUDAPICK_ENCODABLE(Type)            \
  template std::string encode(const Type&); \
  template Type decode<Type>(std::string_view)

CUDAPICK_ENCODABLE(Answer);
CUDAPICK_ENCODABLE(Compiler);
CUDAPICK_ENCODABLE(Driver);
CUDAPICK_ENCODABLE(Environment);
CUDAPICK_ENCODABLE(Handover);
CUDAPICK_ENCODABLE(Inventory);
CUDAPICK_ENCODABLE(Library);
CUDAPICK_ENCODABLE(Request);
CUDAPICK_ENCODABLE(std::string);
CUDAPICK_ENCODABLE(Toolchain);
CUDAPICK_ENCODABLE(Toolkit);
CUDAPICK_ENCODABLE(TrialResult);
CUDAPICK_ENCODABLE(Version);

}  // namespace cudapick
