# Each library is the system's where there is one, and a pinned download otherwise. All that can be are linked
# statically, so that the program starts quickly and the packaged one needs only the C library.
include(FetchContent)
find_package(Threads REQUIRED)

# Makes deps::NAME from a header that the system has, or else from the download.
function(cudapick_header_library name header url sha256 folder)
  find_path(${name}_INCLUDE_DIR ${header})
  set(headers "${${name}_INCLUDE_DIR}")
  if(NOT headers)
    FetchContent_Declare(${name} URL ${url} URL_HASH SHA256=${sha256}
                         SOURCE_SUBDIR headers-only DOWNLOAD_EXTRACT_TIMESTAMP OFF)
    FetchContent_MakeAvailable(${name})
    set(headers "${${name}_SOURCE_DIR}/${folder}")
  endif()
  add_library(deps::${name} INTERFACE IMPORTED)
  target_include_directories(deps::${name} INTERFACE "${headers}")
endfunction()

# Makes deps::NAME from an archive that the system has, or else from the download's target. NAME_FILE is it.
function(cudapick_static_library name header archives url sha256 target)
  find_path(${name}_INCLUDE_DIR ${header})
  find_library(${name}_ARCHIVE NAMES ${archives})
  add_library(deps::${name} INTERFACE IMPORTED)
  if(${name}_INCLUDE_DIR AND ${name}_ARCHIVE)
    target_include_directories(deps::${name} INTERFACE "${${name}_INCLUDE_DIR}")
    target_link_libraries(deps::${name} INTERFACE "${${name}_ARCHIVE}")
    set(${name}_FILE "${${name}_ARCHIVE}" PARENT_SCOPE)
  else()
    # Added by hand, so that only the archive is built and nothing of the download's is installed.
    FetchContent_Declare(${name} URL ${url} URL_HASH SHA256=${sha256}
                         SOURCE_SUBDIR added-by-hand DOWNLOAD_EXTRACT_TIMESTAMP OFF)
    FetchContent_MakeAvailable(${name})
    set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
    add_subdirectory("${${name}_SOURCE_DIR}" "${${name}_BINARY_DIR}" EXCLUDE_FROM_ALL)
    target_link_libraries(deps::${name} INTERFACE ${target})
    set(${name}_FILE "$<TARGET_FILE:${target}>" PARENT_SCOPE)
  endif()
endfunction()

set(github https://github.com)
cudapick_header_library(fmt fmt/format.h ${github}/fmtlib/fmt/archive/9.1.0.tar.gz
                        5dea48d1fcddc3ec571ce2058e13910a0d4a6bab4cc09a809d8b1dd1c88ae6f2 include)
cudapick_header_library(json nlohmann/json.hpp ${github}/nlohmann/json/archive/v3.11.2.tar.gz
                        d69f9deb6a75e2580465c6c4c5111b89c4dc2fa94e3a85fcd2ffcd9a143d9273 include)
cudapick_header_library(toml toml++/toml.h ${github}/marzer/tomlplusplus/archive/v3.3.0.tar.gz
                        fc1a5eb410f3c67e90e5ad1264a1386d020067cfb01b633cc8c0441789aa6cf2 include)
cudapick_header_library(xxhash xxhash.h ${github}/Cyan4973/xxHash/archive/v0.8.1.tar.gz
                        3bb6b7d6f30c591dd65aaaff1c8b7a5b94d81687998ca9400082c739a690436c .)
target_compile_definitions(deps::fmt INTERFACE FMT_HEADER_ONLY)
target_compile_definitions(deps::xxhash INTERFACE XXH_INLINE_ALL)

set(RE2_BUILD_TESTING OFF CACHE BOOL "")
cudapick_static_library(uv uv.h "libuv_a.a;libuv.a" ${github}/libuv/libuv/archive/v1.44.2.tar.gz
                        e6e2ba8b4c349a4182a33370bb9be5e23c51b32efb9b9e209d0e8556b73a48da uv_a)
cudapick_static_library(re2 re2/re2.h libre2.a ${github}/google/re2/archive/2022-06-01.tar.gz
                        f89c61410a072e5cbcf8c27e3a778da7d6fd2f2b5b1445cd4f4508bee946ab0f re2)
target_link_libraries(deps::uv INTERFACE Threads::Threads ${CMAKE_DL_LIBS})

# From 2023 on RE2 is built on Abseil.
find_package(absl QUIET)
if(re2_ARCHIVE AND absl_FOUND)
  set(re2_NEEDS absl::flat_hash_map absl::flat_hash_set absl::str_format absl::synchronization)
  if(TARGET absl::absl_log)
    list(APPEND re2_NEEDS absl::absl_check absl::absl_log)
  endif()
  target_link_libraries(deps::re2 INTERFACE ${re2_NEEDS})
endif()

if(WIN32)
  # Windows' own reader of PE files takes libelf's place.
  add_library(deps::elf INTERFACE IMPORTED)
  target_link_libraries(deps::elf INTERFACE imagehlp)
else()
  # elfutils has no CMake build, so it must come from the system.
  find_path(elf_INCLUDE_DIR gelf.h REQUIRED)
  find_library(elf_LIBRARY NAMES libelf.a elf REQUIRED)
  find_library(z_LIBRARY NAMES libz.a z REQUIRED)
  find_library(zstd_LIBRARY NAMES libzstd.a zstd REQUIRED)
  set(elf_NEEDS "${z_LIBRARY}" "${zstd_LIBRARY}")
  # The archive of elfutils 0.192, which Debian 13 has, lacks one of its own objects.
  file(WRITE "${PROJECT_BINARY_DIR}/uses_elf.c" "int elf_end(void*);\nint main(void) { return elf_end(0); }\n")
  try_compile(elf_LINKS "${PROJECT_BINARY_DIR}/uses_elf" "${PROJECT_BINARY_DIR}/uses_elf.c"
              LINK_LIBRARIES "${elf_LIBRARY}" ${elf_NEEDS})
  if(NOT elf_LINKS)
    unset(elf_LIBRARY CACHE)
    find_library(elf_LIBRARY elf REQUIRED)
  endif()
  add_library(deps::elf INTERFACE IMPORTED)
  target_include_directories(deps::elf INTERFACE "${elf_INCLUDE_DIR}")
  target_link_libraries(deps::elf INTERFACE "${elf_LIBRARY}" ${elf_NEEDS})
endif()
