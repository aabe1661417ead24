// The chessmen as SVG shapes, each 100 units square, for the report and the web page.
#pragma once

#include <string_view>

namespace foxhound {

inline constexpr std::string_view kChessmenSvg = R"(
<path id="foot" d="M24 88h52v-6c0-5-4-8-9-8H33c-5 0-9 3-9 8z"/>
<g id="pawn"><path d="M39 46h22l-4 7 8 21H35l8-21z"/><circle cx="50" cy="34" r="12"/><use href="#foot"/></g>
<g id="rook"><path d="M28 18h10v8h7v-8h10v8h7v-8h10v18l-7 6 3 32H32l3-32-7-6z"/><use href="#foot"/></g>
<g id="knight">
  <path d="M34 74c0-14 12-18 14-30-4 5-10 5-14 10-3 3-6 4-9 2s-5-5-3-9l14-22 2-12 8 8c20 0 27 22 24 53z"/>
  <path d="M39 34h1"/><use href="#foot"/>
</g>
<g id="bishop">
  <circle cx="50" cy="15" r="5"/>
  <path d="M50 20c10 8 17 17 17 26 0 6-4 10-8 12l5 16H36l5-16c-4-2-8-6-8-12 0-9 7-18 17-26zM58 33l-8 12"/>
  <use href="#foot"/>
</g>
<g id="queen">
  <path d="M32 74 17 34l18 17 2-27 13 25 13-25 2 27 18-17-15 40z"/>
  <circle cx="16" cy="31" r="5"/><circle cx="37" cy="20" r="5"/>
  <circle cx="63" cy="20" r="5"/><circle cx="84" cy="31" r="5"/><use href="#foot"/>
</g>
<g id="king">
  <path d="M46 8h8v7h7v8h-7v20h-8V23h-7v-8h7z"/>
  <path d="M33 74c-2-10-14-16-14-28 0-14 22-18 31-2 9-16 31-12 31 2 0 12-12 18-14 28zM50 44v16"/>
  <use href="#foot"/>
</g>
)";

}  // namespace foxhound
