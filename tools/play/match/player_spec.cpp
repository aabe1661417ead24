#include "tools/play/match/player_spec.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "book/io/bytes.hpp"
#include "engine/core/text.hpp"
#include "eval/registry/catalog.hpp"

namespace foxhound {
namespace {

std::optional<std::chrono::milliseconds> parse_seconds(std::string_view text) {
  constexpr double kMostSeconds = 1e6;
  double seconds = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), seconds);
  if (error != std::errc{} || end != text.end() || !(seconds >= 0 && seconds <= kMostSeconds)) {
    return std::nullopt;
  }
  return std::chrono::milliseconds(std::llround(seconds * 1000));
}

int64_t setting_within(std::string_view key, std::string_view value, int64_t low, int64_t high) {
  const std::optional<int64_t> number = parse_integer(value);
  if (number && *number >= low && *number <= high) return *number;
  throw InputError(std::string(key) + " is " + in_quotes(value) + ", not a whole number from " +
                   std::to_string(low) + " to " + std::to_string(high));
}

class PlayerParser {
 public:
  explicit PlayerParser(std::string name) { spec_.name = std::move(name); }

  void take(const std::string& setting) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos) throw InputError(in_quotes(setting) + " is not KEY=VALUE");
    // A line break would smuggle a second command to an engine.
    if (setting.find_first_of("\r\n") != std::string::npos) {
      throw InputError(in_quotes(setting) + " holds a line break");
    }
    const std::string key = setting.substr(0, equals);
    const std::string value = setting.substr(equals + 1);
    if (key == "name") {
      spec_.name = value;
    } else if (key == "nodes") {
      spec_.nodes = setting_within(key, value, 1, PlayerSpec::kMostNodes);
    } else if (key == "tc") {
      spec_.clock = TimeControl::parse(value);
    } else if (key == "movetime") {
      spec_.move_time = std::chrono::milliseconds(setting_within(key, value, 1, kLongestMoveMs));
    } else if (key.starts_with(kOptionPrefix)) {
      spec_.options.emplace_back(key.substr(kOptionPrefix.size()), value);
    } else if (key == "engine") {
      engine_ = value;
    } else if (take_outside(key, value)) {
      outside_key_ = key;
    } else if (take_inside(key, value)) {
      inside_key_ = key;
    } else {
      throw InputError("a player has no setting " + in_quotes(key));
    }
  }

  PlayerSpec finish(const GameModule& game) {
    if (!spec_.nodes && !spec_.clock && !spec_.move_time) spec_.nodes = PlayerSpec::kDefaultNodes;
    if (engine_) {
      if (inside_key_) throw InputError(in_quotes(*inside_key_) + " cannot go with engine=");
      spec_.command.insert(spec_.command.begin(), *engine_);
    } else {
      if (outside_key_) throw InputError(in_quotes(*outside_key_) + " needs engine=");
      spec_.profile = load_profile(game, spec_.eval_file);
      spec_.profile.tunables = tunables_;
    }
    return spec_;
  }

 private:
  static constexpr int64_t kLongestMoveMs = 1'000'000'000;
  static constexpr std::string_view kOptionPrefix = "option.";
  static constexpr std::string_view kTunablePrefix = "tunable.";

  bool take_outside(const std::string& key, const std::string& value) {
    if (key == "arg") {
      spec_.command.push_back(value);
    } else if (key == "protocol") {
      spec_.speaks_ugi = equals_ignoring_case(value, "ugi");
      if (!spec_.speaks_ugi && !equals_ignoring_case(value, "uci")) {
        throw InputError("the protocol is " + in_quotes(value) + ", not uci or ugi");
      }
    } else {
      return false;
    }
    return true;
  }

  bool take_inside(const std::string& key, const std::string& value) {
    if (key == "eval-file") {
      spec_.eval_file = value;
      return true;
    }
    if (!key.starts_with(kTunablePrefix)) return false;
    const std::string name = key.substr(kTunablePrefix.size());
    const auto* tunable = std::ranges::find(kTunableList, name, &TunableInfo::name);
    if (tunable == std::end(kTunableList)) throw InputError("no tunable is " + in_quotes(name));
    if (!kIsTuningBuild) throw InputError("tunables need a build with -DFOXHOUND_TUNING=ON");
    tunables_.*tunable->field =
        static_cast<int>(setting_within(key, value, tunable->lowest, tunable->highest));
    return true;
  }

  PlayerSpec spec_;
  std::optional<std::string> engine_;
  Tunables tunables_;
  std::optional<std::string> outside_key_;
  std::optional<std::string> inside_key_;
};

}  // namespace

TimeControl TimeControl::parse(std::string_view text) {
  const size_t slash = text.find('/');
  const bool has_moves = slash != std::string_view::npos;
  const std::string_view times = has_moves ? text.substr(slash + 1) : text;
  const size_t plus = times.find('+');
  const int64_t moves = has_moves ? parse_integer(text.substr(0, slash)).value_or(0) : 0;
  const auto base = parse_seconds(times.substr(0, plus));
  const auto increment =
      parse_seconds(plus == std::string_view::npos ? "0" : times.substr(plus + 1));
  if (!base || !increment || base->count() == 0 || (has_moves && moves <= 0)) {
    throw InputError(in_quotes(text) + " is not a time control such as 10+0.1 or 40/60");
  }
  return {*base, *increment, moves};
}

Job PlayerSpec::job(uint8_t profile_index) const {
  Job limits;
  limits.series.turn = 1;
  limits.node_limit = nodes.value_or(kDefaultNodes);
  limits.profile = profile_index;
  return limits;
}

std::string PlayerSpec::identity() const {
  std::string text = name + "\nnodes " + std::to_string(nodes.value_or(0));
  const auto add = [&](int64_t number) { text.append(" ").append(std::to_string(number)); };
  if (clock) {
    text += "\ntc";
    for (const int64_t part : {clock->base.count(), clock->increment.count(), clock->moves}) {
      add(part);
    }
  }
  if (move_time) text += "\nmovetime " + std::to_string(move_time->count());
  for (const std::string& word : command) text.append("\nword ").append(word);
  for (const auto& [key, value] : options) text.append("\n").append(key).append("=").append(value);
  if (is_outside()) return text + (speaks_ugi ? "\nugi" : "\nuci");
  for (const TunableInfo& tunable : kTunableList) add(profile.tunables.*tunable.field);
  if (const Weights* weights = profile.weights.get()) {
    add(checksum(
        {reinterpret_cast<const char*>(weights->data()), weights->size() * sizeof(WeightBlock)}));
  }
  return text;
}

PlayerSpec parse_player(std::span<const std::string> settings, const GameModule& game,
                        std::string default_name) {
  PlayerParser parser(std::move(default_name));
  for (const std::string& setting : settings) parser.take(setting);
  return parser.finish(game);
}

}  // namespace foxhound
