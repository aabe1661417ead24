// The Go Text Protocol, version 2.
#pragma once

#include "protocol/uci/channel.hpp"
#include "protocol/uci/request.hpp"

namespace foxhound::gtp {

// Whether a conversation that starts with this line is in GTP.
bool is_first_command(std::string_view line);

// Answers `first` and the rest of the input, one command at a time, until `quit` or the end.
void converse(text::Request first, std::istream& input, text::Channel& channel);

}  // namespace foxhound::gtp
