// Shows users' source and names in reports and listings.
#pragma once

#include <string>
#include <string_view>

namespace weft {

// Sources and names may hold any bytes, and those must neither steer a terminal nor start a line of
// a log. This puts a question mark for each control character but the tab.
std::string withoutControls(std::string_view text);

// Blanks that lead to a column, which the compiler counts in bytes from 1. There is one for each
// character of UTF-8. Tabs stay, so that the column is reached however wide they are.
std::string indentTo(std::string_view line, unsigned column);

}  // namespace weft
