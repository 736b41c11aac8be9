# Components: `program` and `library` make an ordinary installation; `python` is the wheel's.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(generated "${PROJECT_BINARY_DIR}/generated")
set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/CudaPick)
file(RELATIVE_PATH program_from_package "${CMAKE_INSTALL_FULL_DATADIR}/cmake/CudaPick"
     "${CMAKE_INSTALL_FULL_BINDIR}/cudapick${CMAKE_EXECUTABLE_SUFFIX}")
configure_file(cmake/package/CudaPickCall.cmake.in "${generated}/CudaPickCall.cmake" @ONLY)
write_basic_package_version_file("${generated}/CudaPickConfigVersion.cmake" COMPATIBILITY SameMajorVersion
                                 ARCH_INDEPENDENT)
set(package_files cmake/package/CudaPickConfig.cmake cmake/package/FindNccl.cmake "${generated}/CudaPickCall.cmake"
                  "${generated}/CudaPickConfigVersion.cmake")

# Installs what the program prints. The arguments after `words` are those of install().
function(cudapick_install_output file words)
  get_filename_component(folder "${file}" DIRECTORY)
  get_filename_component(name "${file}" NAME)
  set(emulator "")
  foreach(word IN LISTS CMAKE_CROSSCOMPILING_EMULATOR)
    string(APPEND emulator "[[${word}]] ")
  endforeach()
  install(CODE "execute_process(COMMAND ${emulator}[[$<TARGET_FILE:cudapick>]] ${words} OUTPUT_FILE [[${generated}/${name}]]
                                COMMAND_ERROR_IS_FATAL ANY)" ${ARGN})
  install(FILES "${generated}/${name}" DESTINATION "${folder}" ${ARGN})
endfunction()

function(cudapick_install_help data)
  if(NOT WIN32 AND (CMAKE_CROSSCOMPILING_EMULATOR OR NOT CMAKE_CROSSCOMPILING))
    cudapick_install_output("${data}/man/man1/cudapick.1" __manual ${ARGN})
    cudapick_install_output("${data}/bash-completion/completions/cudapick" "completions bash" ${ARGN})
    cudapick_install_output("${data}/zsh/site-functions/_cudapick" "completions zsh" ${ARGN})
    cudapick_install_output("${data}/fish/vendor_completions.d/cudapick.fish" "completions fish" ${ARGN})
  endif()
endfunction()

install(TARGETS cudapick COMPONENT program)
install(FILES ${package_files} DESTINATION ${package_folder} COMPONENT program)
install(FILES LICENSE TYPE DOC COMPONENT program)
install(FILES README.md TYPE DOC COMPONENT program OPTIONAL)
install(DIRECTORY docs examples TYPE DOC COMPONENT program OPTIONAL)
cudapick_install_help("${CMAKE_INSTALL_DATADIR}" COMPONENT program)

if(SKBUILD)
  # The module and scikit-build-core use the copy in the package, wherever that is put. Shells and a plain CMake use
  # the environment's own bin and share, with no Python started in between.
  set(wheel COMPONENT python EXCLUDE_FROM_ALL)
  install(TARGETS cudapick DESTINATION cudapick/bin ${wheel})
  install(FILES ${package_files} DESTINATION cudapick/${package_folder} ${wheel})
  install(TARGETS cudapick DESTINATION "${SKBUILD_SCRIPTS_DIR}" ${wheel})
  if(NOT WIN32)
    install(FILES ${package_files} DESTINATION "${SKBUILD_DATA_DIR}/${package_folder}" ${wheel})
  endif()
  cudapick_install_help("${SKBUILD_DATA_DIR}/share" ${wheel})
endif()

if(NOT WIN32)
  # The archives that the library was built with go with it, so that its users need none of them.
  set(archive_names "")
  set(shared_libraries "")
  foreach(file IN ITEMS ${re2_FILE} ${uv_FILE} ${elf_LIBRARY} ${minizip_LIBRARY} ${lz4_LIBRARY} ${z_LIBRARY}
                        ${zstd_LIBRARY})
    if(file MATCHES "([a-z0-9_]+)(\\.a|>)$")
      list(APPEND archive_names ${CMAKE_MATCH_1}.a)
      install(FILES "${file}" DESTINATION ${CMAKE_INSTALL_LIBDIR}/cudapick RENAME ${CMAKE_MATCH_1}.a COMPONENT library)
    elseif(file)
      list(APPEND shared_libraries "${file}")
    endif()
  endforeach()
  set(library_folder ${CMAKE_INSTALL_LIBDIR}/cmake/CudaPickLibrary)
  configure_package_config_file(cmake/package/CudaPickLibraryConfig.cmake.in "${generated}/CudaPickLibraryConfig.cmake"
                                INSTALL_DESTINATION ${library_folder}
                                PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR NO_SET_AND_CHECK_MACRO
                                NO_CHECK_REQUIRED_COMPONENTS_MACRO)
  write_basic_package_version_file("${generated}/CudaPickLibraryConfigVersion.cmake" COMPATIBILITY SameMinorVersion)
  install(TARGETS cudapick_library COMPONENT library)
  install(DIRECTORY include/cudapick TYPE INCLUDE COMPONENT library)
  install(FILES "${generated}/CudaPickLibraryConfig.cmake" "${generated}/CudaPickLibraryConfigVersion.cmake"
          DESTINATION ${library_folder} COMPONENT library)
endif()

set(CPACK_PACKAGE_CONTACT "The cudapick maintainers")
set(CPACK_PACKAGE_FILE_NAME "cudapick-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.28)")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_PACKAGE_DESCRIPTION "cudapick finds CUDA toolkits, host compilers, cuDNN and NCCL, picks a set that works,
proves it by compiling, and hands it to builds that nobody had to edit.")
if(NOT WIN32)
  include(CPack)
endif()
