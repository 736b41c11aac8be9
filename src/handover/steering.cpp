#include "handover/steering.hpp"

#include "codec/json.hpp"
#include "os/files.hpp"

namespace cudapick {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Steering, nvcc, launcher, root, first_headers, views, stands_in, ccbin, host,
                                   host_is_pinned, repaired_functions, architectures, architectures_govern,
                                   known_architectures, replaced_roots, kept_roots, system_library_dirs, run_folders,
                                   needed_run_folders, dependent_files, runtime_dir, runtime_run_folder, plain_glibcxx)

// MessagePack, since a path need not be UTF-8.
std::string steering_bytes(const Steering& steering) {
  std::string bytes;
  Json::to_msgpack(Json(steering), bytes);
  return bytes;
}

Steering read_steering(const Path& file) try {
  return Json::from_msgpack(read_file(file).value_or("")).get<Steering>();
} catch (const Json::exception&) {
  throw Error::bad_input(formatted("{}, which this build was configured with, is gone or damaged", file),
                         "run the build under `cudapick run`, with the same flags, to write it again");
}

}  // namespace cudapick
