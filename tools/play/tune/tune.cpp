#include "tools/play/tune/tune.hpp"

#include <algorithm>
#include <cmath>

#include "book/io/output_file.hpp"
#include "protocol/service/reporting/json.hpp"
#include "protocol/service/reporting/log.hpp"
#include "protocol/service/reporting/report_text.hpp"
#include "tools/play/players/play_setup.hpp"
#include "tools/plot/svg_plot.hpp"

namespace foxhound {
namespace {

constexpr size_t kCoursesInRow = 4;
constexpr size_t kCourseWidth = 280;
constexpr size_t kCourseHeight = 170;

// The start is a dashed line. The scale shows at least c_end on each side of it, so that noise
// does not look like a trend.
std::string course_panel(const Parameter& parameter, const TuneProgress& progress, size_t index) {
  const size_t width = progress.spsa.values.size();
  std::vector<std::pair<uint64_t, double>> points;
  for (size_t sample = 0; sample * width < progress.course.size(); ++sample)
    points.emplace_back(sample * progress.stride, progress.course[sample * width + index]);
  points.emplace_back(progress.pairs, progress.spsa.values[index]);
  double low = std::max(parameter.value - parameter.c_end, parameter.lowest);
  double high = std::min(parameter.value + parameter.c_end, parameter.highest);
  for (const auto& [pairs, value] : points) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  const auto up = [&](double value) { return 140 - 110 * (value - low) / (high - low); };
  const double across = 210 / static_cast<double>(std::max<uint64_t>(progress.pairs, 1));
  std::string line;
  for (const auto& [pairs, value] : points)
    line += fmt::format("{:.1f},{:.1f} ", 60 + across * static_cast<double>(pairs), up(value));
  return fmt::format(
      R"svg(<g transform="translate({},{})">
<text x="10" y="20" font-weight="bold">{}: {:.5g}</text>
<rect x="60" y="30" width="210" height="110" fill="none" stroke="#ddd"/>
<path d="M60 {:.1f}h210" stroke="#888" stroke-dasharray="4"/>
<polyline points="{}" fill="none" stroke="#0072b2" stroke-width="2"/>
<g text-anchor="end"><text x="55" y="38">{:.4g}</text><text x="55" y="140">{:.4g}</text>
<text x="270" y="155">{} games</text></g></g>
)svg",
      index % kCoursesInRow * kCourseWidth, index / kCoursesInRow * kCourseHeight,
      escape_markup(parameter.name), points.back().second, up(parameter.value), line, high, low,
      2 * progress.pairs);
}

bool is_parameter_list(std::string_view start) {
  return start.find(", int,") != start.npos || start.find(", float,") != start.npos;
}

void check_tune_outputs(const TuneSettings& settings) {
  std::vector<std::string> inputs = player_files(settings.play);
  inputs.insert(inputs.end(), {settings.list_path.value_or(""), settings.book_path.value_or("")});
  check_outputs(inputs, {settings.output_path.value_or(""), settings.plot_path.value_or(""),
                         settings.state_path.value_or("")});
}

RunIdentity tune_identity(const PlayerSpec& player, std::span<const Parameter> parameters,
                          const Openings& openings) {
  RunIdentity identity = player.identity("player");
  identity.insert(identity.end(), {{"parameters", format_parameter_list(parameters)},
                                   {"openings", std::to_string(openings.fingerprint())}});
  return identity;
}

}  // namespace

std::string TuneReport::text() const {
  size_t width = 9;
  for (const Parameter& parameter : parameters) width = std::max(width, parameter.name.size());
  std::string text =
      fmt::format("{:<{}} {:>10} {:>10}  Elo of + over -\n", "parameter", width, "start", "end");
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Estimate elo = estimate_strength(progress.spsa.plus_pairs[i]).elo;
    text += fmt::format("{:<{}} {:>10.6g} {:>10.6g}  {}\n", parameters[i].name, width,
                        parameters[i].value, progress.spsa.values[i],
                        std::isfinite(elo.error)
                            ? fmt::format("{:+7.2f} +/- {:.2f}", elo.value, elo.error)
                            : "n/a");
  }
  return text + fmt::format("games: {}\nforfeits: {}\ndevice: {}\nnodes: {}\nseconds: {:.3f}\n",
                            2 * progress.pairs, progress.forfeits, used_gpu ? "gpu" : "cpu", nodes,
                            seconds);
}

std::string TuneReport::json() const {
  constexpr int kValueDecimals = 9;
  Json rows = Json::array();
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Estimate elo = estimate_strength(progress.spsa.plus_pairs[i]).elo;
    Json pairs;
    for (const uint64_t count : progress.spsa.plus_pairs[i]) pairs.add(count);
    Json row;
    row.set("name", parameters[i].name)
        .set("start", Json(parameters[i].value, kValueDecimals))
        .set("end", Json(progress.spsa.values[i], kValueDecimals))
        .set("elo", Json(elo.value, 2))
        .set("elo_error", Json(elo.error, 2))
        .set("pentanomial", std::move(pairs));
    rows.add(std::move(row));
  }
  return Json()
      .set("games", 2 * progress.pairs)
      .set("parameters", std::move(rows))
      .set("forfeits", progress.forfeits)
      .set("device", used_gpu ? "gpu" : "cpu")
      .set("nodes", nodes)
      .set("seconds", Json(seconds, 3))
      .line();
}

std::string TuneReport::tuned_list() const {
  std::vector<Parameter> tuned = parameters;
  for (size_t i = 0; i < tuned.size(); ++i) tuned[i].value = progress.spsa.values[i];
  return format_parameter_list(tuned);
}

std::string TuneReport::plot() const {
  const size_t count = parameters.size();
  std::string picture = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" font-family="sans-serif")"
      R"( font-size="12"><rect width="100%" height="100%" fill="white"/>)"
      "\n",
      std::min(count, kCoursesInRow) * kCourseWidth,
      (count + kCoursesInRow - 1) / kCoursesInRow * kCourseHeight);
  for (size_t i = 0; i < count; ++i) picture += course_panel(parameters[i], progress, i);
  return picture + "</svg>\n";
}

void play_tune(const GameModule& game, TuneSettings settings, const Openings& openings,
               const std::function<void(const TuneReport&)>& show) {
  const RunTimer timer;
  PlaySetup& play = settings.play;
  const PlayerSpec& player = play.players.front();
  // A whole engine would open the GPU again for each game's values.
  if (play.device.choice == DeviceChoice::kAuto && !player.is_batched())
    play.device.choice = DeviceChoice::kCpu;
  if (player.is_batched() && settings.limits_batch)
    settings.tuner.most_open_pairs = (play.concurrency + 1) / 2;
  TuneReport report{settings.list_path ? read_parameter_list(LineReader(*settings.list_path))
                                       : default_parameters(player),
                    {}};
  settings.tuner.parameters = report.parameters;
  settings.tuner.variation_for =
      bind_parameters(report.parameters, player, openings.rules(), play.patience);

  check_tune_outputs(settings);
  std::optional<WholeFile> output;
  std::optional<WholeFile> picture;
  if (settings.output_path)
    output.emplace(*settings.output_path, FileKind{"a parameter list", is_parameter_list});
  if (settings.plot_path) picture.emplace(*settings.plot_path, plot::kSvgKind);
  if (settings.state_path) {
    settings.tuner.state.emplace(*settings.state_path,
                                 StateFile::Kind{"foxhound-tune", 1, "a tune"},
                                 tune_identity(player, report.parameters, openings));
  }

  Tuner tuner(std::move(settings.tuner), openings, log_warning);
  report.used_gpu = !tuner.is_complete() && play_all_games(game, play, tuner);
  tuner.save();
  report.progress = tuner.progress();
  report.nodes = tuner.nodes();
  report.seconds = timer.seconds();
  show(report);
  if (output) {
    output->write(report.tuned_list());
    output->commit();
  }
  if (picture) {
    picture->write(report.plot());
    picture->commit();
  }
}

}  // namespace foxhound
