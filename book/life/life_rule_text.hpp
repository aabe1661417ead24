// Rule strings such as B3/S23:T100,70.
#pragma once

#include <string>
#include <string_view>

#include "engine/life/field.hpp"

namespace foxhound::life {

// Throws InputError.
World parse_world(std::string_view text);
std::string world_text(const World& world);

}  // namespace foxhound::life
