// The commands that need no engine, and so are the same on standard input and on the server.
#pragma once

#include "protocol/service/session/options.hpp"
#include "protocol/uci/request.hpp"

namespace foxhound::text {

// Tells `setup` of any unknown words before the verb.
void note_skipped_words(const Request& request, const GameSetup& setup);

// The lines that answer it, if any. Commands that need an engine, or steer one, get none.
// Throws InputError.
std::string answer_common(const Request& request, GameSetup& setup, const Profile& profile,
                          std::span<const Option> options);

// One `info string` line, whatever the message holds.
std::string info_string(std::string_view message);

}  // namespace foxhound::text
