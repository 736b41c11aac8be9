#include "logs/live_output.hpp"

#include "logs/reader.hpp"
#include "os/stream_tap.hpp"

namespace cudapick {

LogReport read_output_of(const std::function<void()>& job) {
  constexpr size_t k_longest_line = 1 << 16;
  LogReader reader;
  // A line of one stream must not be cut by the other's.
  std::map<Stream, std::string> unfinished;
  {
    const StreamTap tap([&](Stream stream, std::string_view bytes) {
      std::string& text = unfinished[stream];
      text += bytes;
      const size_t whole = text.size() > k_longest_line ? text.size() : text.rfind('\n') + 1;
      reader.feed(std::string_view(text).substr(0, whole));
      text.erase(0, whole);
    });
    job();
  }
  for (const auto& [stream, text] : unfinished) reader.feed(text + "\n");
  return reader.finish();
}

}  // namespace cudapick
