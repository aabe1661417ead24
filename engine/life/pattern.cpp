#include "engine/life/pattern.hpp"

#include <algorithm>
#include <utility>

#include "engine/core/text.hpp"
#include "engine/life/stepper.hpp"

namespace foxhound::life {
namespace {

int64_t life_number(std::string_view text) {
  constexpr int64_t kFarthest = int64_t{1} << 60;
  text = trim(text);
  const std::optional<int64_t> number = parse_integer(text.substr(text.starts_with('+') ? 1 : 0));
  if (!number || *number < -kFarthest || *number > kFarthest)
    throw InputError(in_quotes(text) + " is not a whole number within 2^60");
  return *number;
}

bool has_only(std::string_view line, std::string_view letters) {
  return line.find_first_not_of(letters) == std::string_view::npos;
}

// Live cells of one row. Runs within 64 cells share one, as a soup has millions.
struct Stretch {
  int64_t x;
  int64_t y;
  int64_t length;
  uint64_t gaps = 0;  // A bit for each dead cell.

  bool try_add(int64_t run_x, int64_t run_y, int64_t run_length) {
    if (run_y != y || run_x < x + length || run_x + run_length > x + 64) return false;
    gaps |= (uint64_t{1} << (run_x - x)) - (uint64_t{1} << length);
    length = run_x + run_length - x;
    return true;
  }
};

class PatternReader {
 public:
  // False once the pattern has ended.
  bool take(std::string_view raw_line) {
    const std::string_view line = trim(raw_line);
    if (line.starts_with('#')) {
      take_remark(line);
    } else if (line.starts_with('!') && format_ != Format::kRle) {
      format_ = Format::kRows;
    } else if (format_ == Format::kUnknown && is_header(line)) {
      take_header(line);
    } else {
      if (format_ == Format::kUnknown && !line.empty()) format_ = format_of(line);
      if (format_ == Format::kRle) return take_runs(line);
      if (format_ == Format::kPairs && !line.empty()) take_pair(line);
      if (format_ == Format::kRows) take_row(line, raw_line.find_first_not_of(' '));
    }
    return true;
  }

  Pattern finish(const PatternOptions& options, Warnings& warnings) const {
    if (format_ == Format::kUnknown) throw InputError("it holds no pattern");
    if (count_ > 0) throw InputError("it ends in the middle of a run");
    if (format_ == Format::kRle && !has_ended_)
      warnings.emplace_back("the pattern has no final `!`, so it may be cut short");
    const World world = options.world ? *options.world : parse_world(rule_);
    Box used;
    for (const Stretch& stretch : stretches_)
      used = used.joined({stretch.x, stretch.y, stretch.length, 1});
    const auto start = [](int64_t stated, int64_t end, int64_t grid) {
      const int64_t size = stated > 0 ? stated : end;
      return -((grid > 0 ? lesser(size, grid) : size) / 2);
    };
    const int64_t left = is_placed_ ? left_ : start(width_, used.left + used.width, world.width);
    const int64_t top = is_placed_ ? top_ : start(height_, used.top + used.height, world.height);
    const Box box = box_in(world, {used.left + left, used.top + top, used.width, used.height});
    if (options.most_cells < kMostCells && box.height > options.most_cells / (box.width + 512))
      throw InputError("the grid has more than " + std::to_string(options.most_cells) + " cells");
    Pattern pattern{world, Field(box), generation_};
    uint64_t cells = 0;
    for (const Stretch& stretch : stretches_) {
      pattern.field.fill(stretch.x + left, stretch.y + top, stretch.length, stretch.gaps);
      cells += stretch.length - count_bits(stretch.gaps);
    }
    if (pattern.field.population() < cells)
      warnings.emplace_back("some cells are outside the grid, or listed twice, and are left out");
    return pattern;
  }

 private:
  enum class Format { kUnknown, kRle, kRows, kPairs };

  static bool is_header(std::string_view line) {
    return !line.empty() && to_lower(line[0]) == 'x' && trim(line.substr(1)).starts_with('=');
  }

  static Format format_of(std::string_view line) {
    if (has_only(line, ".O*")) return Format::kRows;
    const bool is_pair = has_only(line, "0123456789+- \t") && split_words(line).size() == 2;
    return is_pair ? Format::kPairs : Format::kRle;
  }

  void take_remark(std::string_view line) {
    const std::string_view tag = take_word(line);
    if (equals_ignoring_case(tag, "#Life")) {
      format_ = trim(line) == "1.06" ? Format::kPairs : Format::kRows;
      has_blocks_ = is_placed_ = true;
    } else if (tag == "#r" || (tag == "#R" && has_blocks_)) {
      rule_ = trim(line);
    } else if (tag == "#P" && has_blocks_) {
      if (trim(line).empty()) line = "0 0";
      block_left_ = life_number(take_word(line));
      y_ = life_number(line);
    } else if (tag == "#CXRLE") {
      for (const std::string_view word : split_words(line)) {
        if (word.starts_with("Gen=")) generation_ = life_number(word.substr(4));
        if (!word.starts_with("Pos=")) continue;
        left_ = life_number(word.substr(4, word.find(',') - 4));
        top_ = life_number(word.substr(word.find(',') + 1));
        is_placed_ = true;
      }
    }
  }

  void take_header(std::string_view line) {
    format_ = Format::kRle;
    for (size_t equals = line.find('='); equals != std::string_view::npos;
         equals = line.find('=')) {
      const std::string_view name = trim(line.substr(0, equals));
      line.remove_prefix(equals + 1);
      // A grid's size has a comma of its own.
      if (equals_ignoring_case(name, "rule")) {
        const size_t next = line.find('=');
        if (!trim(line).empty())
          rule_ = trim(line.substr(0, next == line.npos ? next : line.rfind(',', next)));
        return;
      }
      const size_t comma = lesser(line.find(','), line.size());
      if (equals_ignoring_case(name, "x")) width_ = life_number(line.substr(0, comma));
      if (equals_ignoring_case(name, "y")) height_ = life_number(line.substr(0, comma));
      line.remove_prefix(lesser(comma + 1, line.size()));
    }
  }

  bool take_runs(std::string_view line) {
    for (const char letter : line) {
      if (letter >= '0' && letter <= '9') {
        count_ = count_ * 10 + (letter - '0');
        if (count_ > kLongestSide) throw InputError("a run is longer than 2^24 cells");
        continue;
      }
      if (is_space(letter)) continue;
      const int64_t count = greater<int64_t>(std::exchange(count_, 0), 1);
      has_ended_ = letter == '!';
      if (has_ended_) return false;
      if (letter == '$') {
        x_ = 0;
        y_ += count;
        continue;
      }
      if (letter == 'o' || letter == 'A') {
        add_run(x_, y_, count);
      } else if (letter != 'b' && letter != '.') {
        throw InputError(in_quotes({&letter, 1}) + " is not a cell of a two-state pattern");
      }
      x_ += count;
    }
    return true;
  }

  void take_pair(std::string_view line) {
    const int64_t x = life_number(take_word(line));
    add_run(x, life_number(line), 1);
    is_placed_ = true;
  }

  // An empty line is a row of plaintext, and nothing in Life 1.05.
  void take_row(std::string_view line, size_t indent) {
    if (!has_only(line, ".Oo*")) throw InputError("a row may hold only `.`, and `O` or `*`");
    if (!line.empty() && indent > 0) throw InputError("a row starts with a space; write `.`");
    for (int64_t x = 0; x < std::ssize(line); ++x) {
      if (line[x] != '.') add_run(block_left_ + x, y_, 1);
    }
    y_ += line.empty() && has_blocks_ ? 0 : 1;
  }

  void add_run(int64_t x, int64_t y, int64_t length) {
    constexpr size_t kMostRuns = 1 << 27;
    if (!stretches_.empty() && stretches_.back().try_add(x, y, length)) return;
    if (stretches_.size() == kMostRuns)
      throw InputError("it has more than 2^27 runs of live cells");
    stretches_.push_back({x, y, length});
  }

  Format format_ = Format::kUnknown;
  std::string rule_ = "B3/S23";
  std::vector<Stretch> stretches_;
  int64_t width_ = 0;  // As the header states them.
  int64_t height_ = 0;
  int64_t left_ = 0;
  int64_t top_ = 0;
  int64_t generation_ = 0;
  bool is_placed_ = false;
  bool has_blocks_ = false;
  bool has_ended_ = false;
  int64_t block_left_ = 0;
  int64_t x_ = 0;
  int64_t y_ = 0;
  int64_t count_ = 0;
};

}  // namespace

Pattern read_pattern(const TextSource& lines, const PatternOptions& options, Warnings& warnings) {
  PatternReader reader;
  for (int64_t number = 1; const std::optional<std::string_view> line = lines.next(); ++number) {
    try {
      if (!reader.take(*line)) break;
    } catch (const InputError& error) {
      throw InputError(lines.name + ", line " + std::to_string(number) + ": " + error.what());
    }
  }
  try {
    return reader.finish(options, warnings);
  } catch (const InputError& error) {
    throw InputError(lines.name + ": " + error.what());
  }
}

std::string rle_of(const Pattern& pattern) {
  constexpr size_t kLineLength = 70;
  const Box live = pattern.field.live_box();
  std::string text =
      "#CXRLE Pos=" + std::to_string(live.left) + "," + std::to_string(live.top) +
      " Gen=" + std::to_string(pattern.generation) + "\nx = " + std::to_string(live.width) +
      ", y = " + std::to_string(live.height) + ", rule = " + world_text(pattern.world) + "\n";
  size_t line_start = text.size();
  const auto add = [&](int64_t count, char letter) {
    if (count == 0) return;
    const std::string token = (count > 1 ? std::to_string(count) : "") + letter;
    if (text.size() - line_start + token.size() > kLineLength) line_start = (text += '\n').size();
    text += token;
  };
  int64_t next_x = live.left;
  int64_t last_y = live.top;
  pattern.field.for_each_run([&](int64_t x, int64_t y, int64_t length) {
    add(y - last_y, '$');
    add(x - (y == last_y ? next_x : live.left), 'b');
    add(length, 'o');
    next_x = x + length;
    last_y = y;
  });
  add(1, '!');
  return text + '\n';
}

}  // namespace foxhound::life
