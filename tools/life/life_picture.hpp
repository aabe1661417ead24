// Life as PNG, still or animated.
#pragma once

#include <span>
#include <string>

#include "engine/life/field.hpp"

namespace foxhound::plot {

// Black cells on white, showing `view`. Small views are enlarged, and in one beyond 4,096 cells a
// side a pixel is black if any of its cells lives. Several frames make an animated PNG.
std::string life_png(std::span<const life::Field> frames, life::Box view);

}  // namespace foxhound::plot
