#pragma once

#include <string>

namespace cudapick {

/// Turns a stream that arrives in pieces into UTF-8. A BOM marks UTF-16, which PowerShell's `>` writes.
class Decoder {
 public:
  void decode(std::string_view bytes, std::string& text);

 private:
  enum class Encoding { undecided, bytes, utf16_little, utf16_big };

  Encoding m_encoding = Encoding::undecided;
  /// The start of a BOM or of a character.
  std::string m_waiting;
};

}  // namespace cudapick
