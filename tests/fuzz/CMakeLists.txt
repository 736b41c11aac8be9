# The unit tests replay the examples through the same targets, so those are built with any compiler.
add_library(fuzz_targets STATIC targets.cpp entry.cpp)
if(NOT MSVC)
  target_compile_options(fuzz_targets PRIVATE -O0)
endif()
target_compile_definitions(fuzz_targets PUBLIC CUDAPICK_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
target_link_libraries(fuzz_targets PUBLIC cudapick_settings cudapick_library)

if(CUDAPICK_SANITIZERS MATCHES fuzzer)
  add_executable(fuzzer entry.cpp)
  target_link_libraries(fuzzer PRIVATE fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()

add_library(sanitizer_options OBJECT sanitizer_options.cpp)
if(CUDAPICK_SANITIZERS)
  target_link_libraries(cudapick PRIVATE sanitizer_options)
endif()
