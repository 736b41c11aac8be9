#include "logs/decoder.hpp"

#include <cstring>
#include <locale>

namespace cudapick {

void Decoder::decode(std::string_view bytes, std::string& text) {
  if (m_encoding == Encoding::bytes) {
    text += bytes;
    return;
  }
  m_waiting += bytes;
  if (m_encoding == Encoding::undecided) {
    if (m_waiting.size() < 2) return;
    if (!m_waiting.starts_with("\xFF\xFE") && !m_waiting.starts_with("\xFE\xFF")) {
      m_encoding = Encoding::bytes;
      text += m_waiting;
      return;
    }
    m_encoding = m_waiting[0] == '\xFF' ? Encoding::utf16_little : Encoding::utf16_big;
  }

  std::u16string units(m_waiting.size() / 2, u'\0');
  std::memcpy(units.data(), m_waiting.data(), units.size() * 2);
  if (m_encoding == Encoding::utf16_big) {
    for (char16_t& unit : units) unit = static_cast<char16_t>(unit << 8 | unit >> 8);
  }
  const auto& converter = std::use_facet<std::codecvt<char16_t, char, std::mbstate_t>>(std::locale::classic());
  const size_t start = text.size();
  text.resize(start + units.size() * 3);
  const char16_t* in = units.data();
  const char16_t* const end = in + units.size();
  char* out = text.data() + start;
  std::mbstate_t state{};
  // Half of a surrogate pair is skipped.
  while (converter.out(state, in, end, in, out, text.data() + text.size(), out) == std::codecvt_base::error) ++in;
  text.resize(static_cast<size_t>(out - text.data()));
  m_waiting.erase(0, static_cast<size_t>(in - units.data()) * 2);
}

}  // namespace cudapick
