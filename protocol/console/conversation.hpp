#pragma once

#include <istream>

#include "protocol/uci/channel.hpp"

namespace foxhound::text {

// Speaks UCI and UGI until `quit` or the end of input. The calling thread only reads, so it always
// hears a `stop`. If `writer` throws, the conversation ends and so does this.
void converse(std::istream& input, Channel::Writer writer);

}  // namespace foxhound::text
