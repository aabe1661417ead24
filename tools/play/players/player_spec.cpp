#include "tools/play/players/player_spec.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "book/io/bytes.hpp"
#include "engine/core/text.hpp"
#include "eval/registry/catalog.hpp"
#include "tools/process/child_process.hpp"

namespace foxhound {
namespace {

std::string lower_case(std::string text) {
  std::ranges::transform(text, text.begin(), to_lower);
  return text;
}

bool setting_is_on(std::string_view key, std::string_view value) {
  if (value == "on" || value == "true") return true;
  if (value == "off" || value == "false") return false;
  throw InputError(std::string(key) + " is " + in_quotes(value) + ", not on or off");
}

// Cute Chess's and fastchess's names for the same settings.
std::string usual_key(const std::string& key) {
  static const std::map<std::string, std::string> keys = {
      {"cmd", "engine"}, {"proto", "protocol"}, {"plies", "depth"}, {"st", "movetime"}};
  return keys.contains(key) ? keys.at(key) : key;
}

class PlayerParser {
 public:
  explicit PlayerParser(std::string name) { spec_.name = std::move(name); }

  void take_all(const PlayerSettings& settings) {
    std::set<std::string> given;
    for (const std::string& written : settings) {
      const std::string setting = written == "ponder" ? "ponder=on" : written;
      const size_t equals = setting.find('=');
      if (equals == std::string::npos) throw InputError(in_quotes(setting) + " is not KEY=VALUE");
      // A line break would smuggle a second command to an engine.
      if (setting.find_first_of("\r\n") != std::string::npos) {
        throw InputError(in_quotes(setting) + " holds a line break");
      }
      const std::string key = setting.substr(0, equals);
      take(key, setting.substr(equals + 1));
      if (key != "arg" && !given.insert(lower_case(usual_key(key))).second)
        throw InputError(in_quotes(usual_key(key)) + " is given twice");
    }
  }

  PlayerSpec finish(const GameModule& game) {
    if (!spec_.nodes && !spec_.depth && !spec_.clock && !spec_.move_time) {
      if (has_time_control_) throw InputError("tc=inf needs nodes, depth or movetime");
      spec_.nodes = PlayerSpec::kDefaultNodes;
    }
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

  void take(const std::string& key, const std::string& value) {
    if (key == "name") {
      spec_.name = value;
      spec_.has_own_name = true;
    } else if (key.starts_with(kOptionPrefix)) {
      spec_.options.emplace_back(key.substr(kOptionPrefix.size()), value);
    } else if (usual_key(key) == "engine") {
      engine_ = value;
    } else if (take_outside(usual_key(key), value)) {
      outside_key_ = key;
    } else if (take_inside(key, value)) {
      inside_key_ = key;
    } else if (!take_limit(key, value)) {
      throw InputError("a player has no setting " + in_quotes(key));
    }
  }

  bool take_limit(const std::string& key, const std::string& value) {
    if (key == "nodes") {
      spec_.nodes = parse_within(key, value, 1, PlayerSpec::kMostNodes);
    } else if (usual_key(key) == "depth") {
      spec_.depth = parse_within(key, value, 1, UINT8_MAX);
    } else if (key == "tc") {
      spec_.clock = TimeControl::parse(value);
      has_time_control_ = true;
    } else if (key == "movetime") {
      spec_.move_time = Milliseconds(parse_within(key, value, 1, kLongestMoveMs));
    } else if (key == "st") {
      spec_.move_time = parse_duration(value);
      if (spec_.move_time < Milliseconds(1))
        throw InputError("st is " + in_quotes(value) + ", not a number of seconds above zero");
    } else if (key == "timemargin") {
      spec_.time_margin = Milliseconds(parse_within(key, value, 0, kLongestMoveMs));
    } else {
      return false;
    }
    return true;
  }

  bool take_outside(const std::string& key, const std::string& value) {
    if (key == "arg") {
      spec_.command.push_back(value);
    } else if (key == "dir") {
      spec_.folder = value;
    } else if (key == "ponder") {
      spec_.ponders = setting_is_on(key, value);
    } else if (key == "restart") {
      spec_.restarts = value != "auto" && setting_is_on(key, value);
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
        static_cast<int>(parse_within(key, value, tunable->lowest, tunable->highest));
    return true;
  }

  PlayerSpec spec_;
  std::optional<std::string> engine_;
  Tunables tunables_;
  bool has_time_control_ = false;
  std::optional<std::string> outside_key_;
  std::optional<std::string> inside_key_;
};

// The engine writes to such a file, so it differs after every run.
bool is_log(const std::string& option_or_flag, const std::string& path) {
  return lower_case(option_or_flag).find("log") != std::string::npos || path.ends_with(".log");
}

// Stored states hold this text's checksum, so a setting that is not used adds nothing to it.
std::string settings_text(const PlayerSpec& spec) {
  std::string text = spec.name + "\nnodes " + std::to_string(spec.nodes.value_or(0));
  const auto add = [&](std::string_view name, const std::string& value) {
    text.append("\n").append(name).append(" ").append(value);
  };
  if (const std::optional<TimeControl>& clock = spec.clock) {
    add(clock->is_hourglass ? "hourglass" : "tc", std::to_string(clock->base.count()) + " " +
                                                      std::to_string(clock->increment.count()) +
                                                      " " + std::to_string(clock->moves));
  }
  if (spec.move_time) add("movetime", std::to_string(spec.move_time->count()));
  if (spec.depth) add("depth", std::to_string(*spec.depth));
  if (spec.time_margin) add("timemargin", std::to_string(spec.time_margin->count()));
  if (spec.ponders) add("ponder", "on");
  if (spec.restarts) add("restart", "on");
  if (!spec.folder.empty()) add("dir", spec.folder);
  for (const std::string& word : spec.command) add("word", word);
  for (const auto& [key, value] : spec.options)
    text.append("\n").append(key).append("=").append(value);
  if (spec.is_outside()) return text + (spec.speaks_ugi ? "\nugi" : "\nuci");
  if (spec.eval_file == "none") add("eval-file", spec.eval_file);
  for (const TunableInfo& tunable : kTunableList) {
    const int value = spec.profile.tunables.*tunable.field;
    if (value != Tunables{}.*tunable.field) add(tunable.name, std::to_string(value));
  }
  return text;
}

std::string release_text(const Profile& profile) {
  std::string text = FOXHOUND_VERSION;
  for (const TunableInfo& tunable : kTunableList)
    text.append(" ").append(std::to_string(Tunables{}.*tunable.field));
  if (const Weights* weights = profile.weights.get()) {
    const auto* bytes = reinterpret_cast<const char*>(weights->data());
    text += " " + std::to_string(checksum({bytes, weights->size() * sizeof(WeightBlock)}));
  }
  return text;
}

}  // namespace

Job PlayerSpec::job(uint8_t profile_index) const {
  Job limits;
  limits.series.turn = 1;
  if (nodes) limits.node_limit = *nodes;
  if (depth) limits.depth = lesser(Depth(*depth), kJobMaxDepth);
  limits.profile = profile_index;
  return limits;
}

std::vector<std::string> PlayerSpec::files() const {
  std::vector<std::string> found;
  const auto add = [&](const std::string& option_or_flag, const std::string& value) {
    const std::filesystem::path path = std::filesystem::path(folder) / value;
    std::error_code missing;
    if (!is_log(option_or_flag, value) && is_regular_file(path, missing))
      found.push_back(path.string());
  };
  if (is_outside()) add("", find_program(command.front(), folder));
  if (eval_file != "default" && eval_file != "none") add("", eval_file);
  for (size_t word = 1; word < command.size(); ++word) {
    const std::string& argument = command[word];
    const size_t equals = argument.starts_with('-') ? argument.find('=') : std::string::npos;
    if (equals != std::string::npos) {
      add(argument.substr(0, equals), argument.substr(equals + 1));
    } else {
      add(command[word - 1].starts_with('-') ? command[word - 1] : "", argument);
    }
  }
  for (const auto& [option, value] : options) add(option, value);
  return found;
}

RunIdentity PlayerSpec::identity(const std::string& label) const {
  std::string contents;
  for (const std::string& path : files()) contents += fingerprint_of_file(path) + "\n";
  return {{label, settings_text(*this)},
          {label + "-files", contents},
          {label + "-release", is_outside() ? "" : release_text(profile)}};
}

PlayerSettings split_settings(std::string_view list) {
  PlayerSettings settings(1);
  for (size_t place = 0; place < list.size(); ++place) {
    if (list[place] != ',') {
      settings.back() += list[place];
      continue;
    }
    const std::string_view rest = list.substr(place + 1);
    const std::string_view next = trim(rest.substr(0, rest.find(',')));
    if (next == "ponder" || next.find('=') != std::string_view::npos) {
      settings.emplace_back();
      place = next.data() - list.data() - 1;
    } else if (!rest.empty()) {
      settings.back() += ',';
      if (rest.starts_with(',')) ++place;
    }
  }
  return settings;
}

PlayerSpec parse_player(const PlayerSettings& common, const PlayerSettings& own,
                        const GameModule& game, std::string default_name) {
  PlayerParser parser(std::move(default_name));
  parser.take_all(common);
  parser.take_all(own);
  return parser.finish(game);
}

}  // namespace foxhound
