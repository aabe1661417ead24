// POST /life: runs a pattern for some generations, on one back end.
#include "book/io/line_reader.hpp"
#include "engine/core/stopwatch.hpp"
#include "engine/life/pattern.hpp"
#include "gpu/life/gpu_stepper.hpp"
#include "protocol/server/routes.hpp"
#include "protocol/service/reporting/json.hpp"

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

constexpr int64_t kMostServedCells = 1 << 24;

// A little at a time, so that neither the pattern's growth nor the client's leaving goes unseen.
double advance_within_limits(life::Pattern& pattern, int64_t generations, life::Stepper& stepper,
                             const HttpStream& stream) {
  constexpr int64_t kStint = 32;
  // An unbounded field has a margin, which makes a thin pattern as costly as one this thick.
  constexpr int64_t kLeastSide = 2 * kStint;
  double updates = 0;
  for (int64_t done = 0; done < generations; done += kStint) {
    stream.check_client();
    const life::Box box = box_in(pattern.world, pattern.field.live_box());
    if (greater(box.width, kLeastSide) * greater(box.height, kLeastSide) > kMostServedCells) {
      throw InputError("after " + std::to_string(done) +
                       " generations the pattern needs more than " +
                       std::to_string(kMostServedCells) + " cells");
    }
    updates += advance(pattern.field, pattern.world, lesser(kStint, generations - done), stepper);
  }
  return updates;
}

}  // namespace

void post_life(HttpRequest& request, Services& services, HttpStream& stream) {
  constexpr int64_t kMostGenerations = 1024;
  request.allow_only({"generations", "rule", "backend"});
  const int64_t generations = request.integer("generations", 0, kMostGenerations).value_or(1);
  const auto stepper = open_back_end(request.text("backend").value_or("thread"), services);
  life::PatternOptions options{.most_cells = kMostServedCells};
  if (const auto rule = request.text("rule")) options.world = life::parse_world(*rule);
  LineReader lines(open_body(request));
  Warnings warnings;
  life::Pattern pattern = read_pattern(plain_lines(lines), options, warnings);

  double updates = 0;
  const double seconds =
      seconds_of([&] { updates = advance_within_limits(pattern, generations, *stepper, stream); });
  pattern.generation += generations;
  Json json;
  json.set("population", pattern.field.population())
      .set("generation", pattern.generation)
      .set("cell_updates_per_second", static_cast<uint64_t>(updates / greater(seconds, 1e-9)))
      .set("rule", life::world_text(pattern.world))
      .set("backends", life_back_end_names(services))
      .set("warnings", warnings)
      .set("rle", rle_of(pattern));
  stream.write("application/json", json.line());
}

}  // namespace foxhound::server
