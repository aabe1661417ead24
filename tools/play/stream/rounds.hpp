// The stream as a trainer drives it.
#pragma once

#include <istream>

#include "protocol/service/devices/device_choice.hpp"
#include "tools/play/stream/stream.hpp"

namespace foxhound {

// Plays a round for each line `SECONDS NET` of `requests`, with runners that it opens on `device`.
// A GPU that is listed several times is shared out evenly. Throws InputError.
void play_requested_rounds(StreamSettings settings, const DeviceRequest& device,
                           std::istream& requests,
                           const std::function<void(const StreamCounts&)>& report);

}  // namespace foxhound
