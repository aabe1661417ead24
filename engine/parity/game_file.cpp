#include "engine/parity/game_file.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "engine/core/text.hpp"

namespace foxhound::parity {
namespace {

class ParityScanner {
 public:
  static constexpr int kEnd = -1;

  explicit ParityScanner(const TextSource& chunks) : chunks_(chunks) {}

  int64_t line() const { return line_; }

  [[noreturn]] void refuse(const std::string& why, int64_t line = 0) const {
    throw InputError(chunks_.name + ", line " + std::to_string(line > 0 ? line : line_) + ": " +
                     why);
  }

  // The first letter of the next token.
  int next() {
    int letter = peek();
    for (; letter != kEnd && is_space(static_cast<char>(letter)); letter = peek()) {
      line_ += letter == '\n' ? 1 : 0;
      ++next_;
    }
    return letter;
  }

  bool skip(char sign) {
    if (next() != sign) return false;
    ++next_;
    return true;
  }

  bool is_at_number() { return is_digit(next()); }

  uint64_t number(const char* what, uint64_t most) {
    if (!is_at_number()) refuse_token(what);
    uint64_t value = 0;
    for (int letter = peek(); is_digit(letter); ++next_, letter = peek()) {
      if (__builtin_mul_overflow(value, 10, &value) ||
          __builtin_add_overflow(value, letter - '0', &value) || value > most)
        refuse(std::string(what) + " is above " + std::to_string(most));
    }
    return value;
  }

  uint32_t id(const char* what) { return static_cast<uint32_t>(number(what, kNoVertex - 1)); }

  void end_record() {
    if (!skip(';')) refuse_token("`;`");
  }

  // A record such as `parity 4;`, whose number is only a hint.
  void skip_heading(std::string_view word) {
    if (next() != word.front()) return;
    for (const char letter : word) {
      if (peek() != letter) refuse_token(("`" + std::string(word) + "`").c_str());
      ++next_;
    }
    number("a number", ~uint64_t{0});
    end_record();
  }

  void skip_name() {
    if (!skip('"')) return;
    for (; peek() != '"'; ++next_) {
      if (peek() == kEnd || peek() == '\n') refuse("a name has no closing quote");
    }
    ++next_;
  }

 private:
  static bool is_digit(int letter) { return letter >= '0' && letter <= '9'; }

  int peek() {
    while (rarely(next_ == end_)) {
      const std::optional<std::string_view> chunk = chunks_.next();
      if (!chunk) return kEnd;
      next_ = chunk->data();
      end_ = next_ + chunk->size();
    }
    return static_cast<unsigned char>(*next_);
  }

  [[noreturn]] void refuse_token(const char* wanted) {
    const std::string found = peek() == kEnd ? "the end of the file" : in_quotes({next_, 1});
    refuse(std::string("expected ") + wanted + ", and found " + found);
  }

  const TextSource& chunks_;
  const char* next_ = nullptr;
  const char* end_ = nullptr;
  int64_t line_ = 1;
};

// In the file's order and numbers.
struct VertexRecords {
  std::vector<uint32_t> ids;
  std::vector<int64_t> lines;
  std::vector<uint64_t> priorities;
  std::vector<uint8_t> owners;
  Edges successors;

  void read_one(ParityScanner& text) {
    ids.push_back(text.id("a vertex"));
    lines.push_back(text.line());
    priorities.push_back(text.number("a priority", ~uint64_t{0}));
    owners.push_back(static_cast<uint8_t>(text.number("an owner", 1)));
    if (text.next() == ';' || text.next() == '"')
      text.refuse("vertex " + std::to_string(ids.back()) + " is a dead end: it has no successor");
    do {
      if (successors.ends.size() == kMostEdges)
        text.refuse("there are more than 4,000,000,000 edges");
      successors.ends.push_back(text.id("a successor"));
    } while (text.skip(','));
    successors.finish_vertex();
    text.skip_name();
    text.end_record();
    if (ids.size() > kMostVertices) text.refuse("there are more than 2^29 vertices");
  }

  // A later record replaces an earlier one of the same vertex.
  VertexRecords sorted() const {
    std::vector<uint32_t> order(ids.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](uint32_t record) { return ids[record]; });
    VertexRecords tidy;
    for (size_t i = 0; i < order.size(); ++i) {
      const uint32_t record = order[i];
      if (i + 1 < order.size() && ids[order[i + 1]] == ids[record]) continue;
      tidy.ids.push_back(ids[record]);
      tidy.lines.push_back(lines[record]);
      tidy.priorities.push_back(priorities[record]);
      tidy.owners.push_back(owners[record]);
      for (const Vertex next : successors.of(record)) tidy.successors.ends.push_back(next);
      tidy.successors.finish_vertex();
    }
    return tidy;
  }
};

Vertex vertex_with_id(const std::vector<uint32_t>& ids, uint32_t id) {
  if (ids.back() + size_t{1} == ids.size()) return id < ids.size() ? id : kNoVertex;
  const auto found = std::ranges::lower_bound(ids, id);
  return found != ids.end() && *found == id ? static_cast<Vertex>(found - ids.begin()) : kNoVertex;
}

class ParityWriter {
 public:
  explicit ParityWriter(const WriteText& write) : write_(write) {}

  ParityWriter& add(std::string_view before, uint64_t number) {
    char digits[20];
    text_.append(before).append(digits, std::to_chars(digits, std::end(digits), number).ptr);
    return *this;
  }

  void end_record(bool is_last) {
    text_ += ";\n";
    if (!is_last && text_.size() < 1 << 16) return;
    write_(text_);
    text_.clear();
  }

 private:
  const WriteText& write_;
  std::string text_;
};

}  // namespace

GameFile read_game(const TextSource& chunks, Warnings& warnings) {
  ParityScanner text(chunks);
  text.skip_heading("parity");
  text.skip_heading("start");
  VertexRecords records;
  do {
    records.read_one(text);
  } while (text.next() != ParityScanner::kEnd);
  if (std::ranges::adjacent_find(records.ids, std::greater_equal{}) != records.ids.end()) {
    const size_t count = records.ids.size();
    records = records.sorted();
    if (records.ids.size() < count)
      warnings.emplace_back("some vertices have several records, of which the last counts");
  }
  Edges& edges = records.successors;
  for (Vertex vertex = 0; vertex < records.ids.size(); ++vertex) {
    for (uint32_t edge = edges.starts[vertex]; edge < edges.starts[vertex + 1]; ++edge) {
      const Vertex next = vertex_with_id(records.ids, edges.ends[edge]);
      if (next == kNoVertex)
        text.refuse("the successor " + std::to_string(edges.ends[edge]) + " is not defined",
                    records.lines[vertex]);
      edges.ends[edge] = next;
    }
  }
  return {{renumbered(records.priorities, false), std::move(records.owners), std::move(edges)},
          std::move(records.ids)};
}

Solution read_solution(const TextSource& chunks, const GameFile& file) {
  ParityScanner text(chunks);
  const auto read_vertex = [&] {
    const uint32_t id = text.id("a vertex");
    const Vertex vertex = vertex_with_id(file.ids, id);
    if (vertex == kNoVertex) text.refuse("the game has no vertex " + std::to_string(id));
    return vertex;
  };
  text.skip_heading("paritysol");
  Solution solution(file.game.size());
  while (text.next() != ParityScanner::kEnd) {
    const Vertex vertex = read_vertex();
    if (solution.winners[vertex] != kUndecided)
      text.refuse("vertex " + std::to_string(file.ids[vertex]) + " is listed twice");
    solution.winners[vertex] = static_cast<uint8_t>(text.number("a winner", 1));
    if (text.is_at_number()) solution.moves[vertex] = read_vertex();
    text.end_record();
  }
  return solution;
}

void write_game(const Game& game, const WriteText& write) {
  ParityWriter out(write);
  out.add("parity ", game.size() - 1).end_record(false);
  for (Vertex vertex = 0; vertex < game.size(); ++vertex) {
    out.add("", vertex).add(" ", game.priorities[vertex]).add(" ", game.owners[vertex]);
    const std::span<const Vertex> successors = game.successors.of(vertex);
    for (const Vertex& next : successors) out.add(&next == successors.data() ? " " : ",", next);
    out.end_record(vertex + 1 == game.size());
  }
}

void write_solution(const GameFile& file, const Solution& solution, const WriteText& write) {
  ParityWriter out(write);
  out.add("paritysol ", file.ids.back()).end_record(false);
  for (Vertex vertex = 0; vertex < file.game.size(); ++vertex) {
    out.add("", file.ids[vertex]).add(" ", solution.winners[vertex]);
    if (solution.winners[vertex] == file.game.owners[vertex])
      out.add(" ", file.ids[solution.moves[vertex]]);
    out.end_record(vertex + 1 == file.game.size());
  }
}

}  // namespace foxhound::parity
