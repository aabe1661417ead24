// POST /life: runs a pattern for some generations, on one back end.
#include "book/io/line_reader.hpp"
#include "engine/core/stopwatch.hpp"
#include "engine/life/pattern.hpp"
#include "gpu/life/gpu_stepper.hpp"
#include "protocol/server/routes.hpp"
#include "protocol/service/analysis/analysis_json.hpp"

namespace foxhound::server {
namespace {

std::vector<std::string> life_back_end_names(const Services& services) {
  std::vector<std::string> names{"thread"};
  if (services.options().threads > 1) names.emplace_back("threads");
  if (services.has_gpu()) names.emplace_back("gpu");
  return names;
}

std::unique_ptr<life::Stepper> open_back_end(const std::string& name, const Services& services) {
  if (name == "thread") return life::open_cpu_stepper(1);
  if (name == "threads") return life::open_cpu_stepper(services.options().threads);
  if (name != "gpu")
    throw InputError("backend is " + in_quotes(name) + ", not thread, threads or gpu");
  if (!services.has_gpu()) throw InputError("this server has no GPU");
  return gpu::open_gpu_stepper(services.options().gpus.listed_ids().front());
}

void append_json_list(std::string& json, const std::vector<std::string>& texts) {
  json += '[';
  for (const std::string& text : texts) {
    if (json.back() != '[') json += ',';
    append_json_string(json, text);
  }
  json += ']';
}

}  // namespace

void post_life(HttpRequest& request, Services& services, HttpStream& stream) {
  constexpr int64_t kMostCells = 1 << 24;
  constexpr int64_t kMostGenerations = 1024;
  request.allow_only({"generations", "rule", "backend"});
  const int64_t generations = request.integer("generations", 0, kMostGenerations).value_or(1);
  const auto stepper = open_back_end(request.text("backend").value_or("thread"), services);
  life::PatternOptions options{.most_cells = kMostCells};
  if (const auto rule = request.text("rule")) options.world = life::parse_world(*rule);
  LineReader lines(open_body(request));
  Warnings warnings;
  life::Pattern pattern = read_pattern(plain_lines(lines), options, warnings);

  double updates = 0;
  const double seconds =
      seconds_of([&] { updates = advance(pattern.field, pattern.world, generations, *stepper); });
  pattern.generation += generations;
  std::string json =
      R"({"population":)" + std::to_string(pattern.field.population()) + R"(,"generation":)" +
      std::to_string(pattern.generation) + R"(,"cell_updates_per_second":)" +
      std::to_string(static_cast<uint64_t>(updates / greater(seconds, 1e-9))) + R"(,"rule":)";
  append_json_string(json, life::world_text(pattern.world));
  append_json_list(json += R"(,"backends":)", life_back_end_names(services));
  append_json_list(json += R"(,"warnings":)", warnings);
  append_json_string(json += R"(,"rle":)", rle_of(pattern));
  stream.write("application/json", json + "}\n");
}

}  // namespace foxhound::server
