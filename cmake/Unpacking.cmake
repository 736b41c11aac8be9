# What `audit` unpacks wheels and compressed GPU code with. Like the ELF reader, these come from the system, and are
# not needed on Windows.
if(NOT WIN32)
  find_path(minizip_INCLUDE_DIR minizip/unzip.h REQUIRED)
  find_path(lz4_INCLUDE_DIR lz4.h REQUIRED)
  find_path(zstd_INCLUDE_DIR zstd.h REQUIRED)
  find_library(minizip_LIBRARY NAMES libminizip.a minizip REQUIRED)
  find_library(lz4_LIBRARY NAMES liblz4.a lz4 REQUIRED)
  add_library(deps::unpacking INTERFACE IMPORTED)
  target_include_directories(deps::unpacking INTERFACE "${minizip_INCLUDE_DIR}" "${lz4_INCLUDE_DIR}" "${zstd_INCLUDE_DIR}")
  target_link_libraries(deps::unpacking INTERFACE "${minizip_LIBRARY}" "${lz4_LIBRARY}" "${zstd_LIBRARY}" "${z_LIBRARY}")
endif()
