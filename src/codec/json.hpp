#pragma once

// Heavy: include it only where JSON is read or written. Others use codec/encoding.hpp.

#include <nlohmann/json.hpp>

#include "cudapick/toolchain.hpp"

template <class Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  template <class Json>
  static void to_json(Json& json, const std::optional<Value>& value) {
    json = value ? Json(*value) : Json();
  }
  template <class Json>
  static void from_json(const Json& json, std::optional<Value>& value) {
    value = json.is_null() ? std::nullopt : std::optional(json.template get<Value>());
  }
};

namespace cudapick {

using Json = nlohmann::json;

/// Bytes that are not UTF-8, as a path may hold, are replaced.
std::string json_text(const Json& json, int indent = 2);

#define CUDAPICK_DECLARE_JSON(Type)            \
  void to_json(Json& json, const Type& value); \
  void from_json(const Json& json, Type& value)

CUDAPICK_DECLARE_JSON(Version);
CUDAPICK_DECLARE_JSON(Code);
CUDAPICK_DECLARE_JSON(Layout);
CUDAPICK_DECLARE_JSON(Finding);
CUDAPICK_DECLARE_JSON(Defect);
CUDAPICK_DECLARE_JSON(Origin);
CUDAPICK_DECLARE_JSON(Setting);
CUDAPICK_DECLARE_JSON(Request);
CUDAPICK_DECLARE_JSON(CxxRuntime);
CUDAPICK_DECLARE_JSON(Library);
CUDAPICK_DECLARE_JSON(CompilerBounds);
CUDAPICK_DECLARE_JSON(Toolkit);
CUDAPICK_DECLARE_JSON(VisualStudio);
CUDAPICK_DECLARE_JSON(Compiler);
CUDAPICK_DECLARE_JSON(MpiWrapper);
CUDAPICK_DECLARE_JSON(Gpu);
CUDAPICK_DECLARE_JSON(Driver);
CUDAPICK_DECLARE_JSON(System);
CUDAPICK_DECLARE_JSON(Inventory);
CUDAPICK_DECLARE_JSON(Architecture);
CUDAPICK_DECLARE_JSON(VariableChange);
CUDAPICK_DECLARE_JSON(Mechanism);
CUDAPICK_DECLARE_JSON(CMakeVariable);
CUDAPICK_DECLARE_JSON(Handover);
CUDAPICK_DECLARE_JSON(Toolchain);
CUDAPICK_DECLARE_JSON(Rejection);
CUDAPICK_DECLARE_JSON(Answer);

CUDAPICK_DECLARE_JSON(Severity);
CUDAPICK_DECLARE_JSON(Family);
CUDAPICK_DECLARE_JSON(CudaCompiler);
CUDAPICK_DECLARE_JSON(Verdict);
CUDAPICK_DECLARE_JSON(Rank);
CUDAPICK_DECLARE_JSON(Via);

}  // namespace cudapick
