#include "protocol/service/devices/device_choice.hpp"

#include "engine/core/input_error.hpp"
#include "engine/core/text.hpp"
#include "protocol/service/reporting/log.hpp"

namespace foxhound {

std::vector<int> parse_gpu_ids(std::string_view text) {
  constexpr size_t kMostGpus = 64;
  std::vector<int> ids;
  if (equals_ignoring_case(text, "all")) return ids;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = lesser(text.find(',', start), text.size());
    const std::optional<int64_t> id = parse_integer(trim(text.substr(start, end - start)));
    if (!id || *id < 0 || *id > kHighestGpuId || ids.size() == kMostGpus) {
      throw InputError(in_quotes(text) +
                       " is not `all` or a list of up to 64 GPU numbers, such as 0,1");
    }
    ids.push_back(static_cast<int>(*id));
    start = end + 1;
  }
  return ids;
}

std::string describe_gpus(const std::vector<int>& ids, const std::string& device_names) {
  std::string list;
  for (const int id : ids) list += (list.empty() ? "" : ",") + std::to_string(id);
  return (ids.empty() ? "every GPU" : "GPU " + list) + " (" + device_names + ")";
}

std::string describe_cpu(int threads) {
  return "the CPU with " + std::to_string(threads) + (threads == 1 ? " thread" : " threads");
}

void choose_device(const DeviceRequest& request, bool suits_gpu,
                   const std::function<std::string()>& open_gpu,
                   const std::function<std::string(bool is_gpu)>& detail) {
  const bool is_auto = request.choice == DeviceChoice::kAuto;
  std::string gpus;
  std::string reason;
  try {
    if (is_auto ? suits_gpu : request.choice == DeviceChoice::kGpu)
      gpus = describe_gpus(request.gpus.ids, open_gpu());
  } catch (const gpu::GpuError& error) {
    reason = std::string(": ") + error.what();
    if (!is_auto) throw InputError("--device gpu cannot be used" + reason);
  }
  if (!is_auto && !detail) return;
  log_note("using " + (gpus.empty() ? describe_cpu(request.threads) : gpus) +
           (detail ? detail(!gpus.empty()) : "") + reason);
}

void add_gpu(const DeviceRequest& request, const std::function<std::string()>& open_gpu) {
  try {
    log_note("adding " + describe_gpus(request.gpus.ids, open_gpu()));
  } catch (const gpu::GpuError& error) {
    log_note(std::string("keeping to the CPU: ") + error.what());
  }
}

}  // namespace foxhound
