#include "export/marked_block.hpp"

#include "util/pattern.hpp"

namespace cudapick {
namespace {

const std::string k_begin = "# cudapick: begin. `cudapick emit` writes these lines again.\n";
const std::string k_end = "# cudapick: end\n";

}  // namespace

std::string with_line_end(const std::string& text) { return text.empty() || text.ends_with('\n') ? text : text + "\n"; }

std::string with_block(const std::string& block, const std::string& existing, const std::string& separator) {
  static const Pattern k_around(R"((?ms)(.*?)^[ \t]*# cudapick: begin[^\n]*\n.*?^[ \t]*# cudapick: end[ \t]*\n(.*))");
  const std::string text = with_line_end(existing);
  if (!contains(text, "# cudapick: begin")) return k_begin + block + k_end + separator + existing;
  const auto parts = k_around.match(text);
  if (!parts) {
    throw Error::bad_input("it has `# cudapick: begin` and no `# cudapick: end` after it",
                           "put that line back, or remove cudapick's lines");
  }
  return (*parts)[0] + k_begin + block + k_end + (*parts)[1];
}

}  // namespace cudapick
