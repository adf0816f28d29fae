// Has std::filesystem::path take a std::string for UTF-8, as later releases of libstdc++ do. That
// of GCC 12.2 converts it with this facet, which would follow the C locale.
#include <codecvt>

namespace {

using Facet = std::codecvt<wchar_t, char, std::mbstate_t>;

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
const Facet& utf8() {
  static const Facet* const facet = new std::codecvt_utf8_utf16<wchar_t>;
  return *facet;
}

}  // namespace

Facet::result Facet::do_in(state_type& state, const char* from, const char* fromEnd,
                           const char*& fromNext, wchar_t* to, wchar_t* toEnd,
                           wchar_t*& toNext) const {
  return utf8().in(state, from, fromEnd, fromNext, to, toEnd, toNext);
}

Facet::result Facet::do_out(state_type& state, const wchar_t* from, const wchar_t* fromEnd,
                            const wchar_t*& fromNext, char* to, char* toEnd, char*& toNext) const {
  return utf8().out(state, from, fromEnd, fromNext, to, toEnd, toNext);
}

int Facet::do_length(state_type& state, const char* from, const char* end, size_t most) const {
  return utf8().length(state, from, end, most);
}

int Facet::do_encoding() const noexcept { return utf8().encoding(); }

int Facet::do_max_length() const noexcept { return utf8().max_length(); }
