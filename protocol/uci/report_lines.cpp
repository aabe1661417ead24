#include "protocol/uci/report_lines.hpp"

#include "engine/search/jobs/limits.hpp"
#include "engine/search/table/tablebase.hpp"
#include "eval/registry/solver_catalog.hpp"
#include "protocol/service/reporting/node_rate.hpp"

namespace foxhound::text {
namespace {

// Gives a line its exact distance, and plays it out to the end. `table` ranks each move by its
// score, as perfect_play_in's does. A line from a position that it lacks stays as it is.
SearchLine played_out(SearchLine line, GameRecord game, const Tablebase& table) {
  RootRanking ranking = table.rank_moves(game, {});
  if (ranking.empty() || line.moves.empty()) return line;
  line.score = Score(ranking.rank_of(line.moves[0]));
  line.bound = Bound::kExact;
  line.moves.resize(1);
  for (;;) {
    game.play(line.moves.back());
    ranking = table.rank_moves(game, {});
    if (ranking.empty()) return line;
    line.moves.push_back(ranking.best_of(game.rules().legal_moves(game.state())).front());
  }
}

template <class Number>
std::string field(std::string_view name, Number value) {
  return " " + std::string(name) + " " + std::to_string(value);
}

std::string score_fields(const SearchLine& line, const GameSetup& setup) {
  std::string fields = is_decisive(line.score) ? field("score mate", moves_to_end(line.score))
                                               : field("score cp", points(line.score));
  if (line.bound == Bound::kLower) fields += " lowerbound";
  if (line.bound == Bound::kUpper) fields += " upperbound";
  if (!setup.play_settings().shows_chances) return fields;
  if (const auto chances = setup.game().chances(setup.position().state(), line.score)) {
    fields += field("wdl", chances->win) + " " + std::to_string(chances->draw()) + " " +
              std::to_string(chances->loss);
  }
  return fields;
}

std::string effort_fields(const SearchReport& report) {
  const NodeRate rate{report.all_nodes(), std::max(report.elapsed, Milliseconds(1))};
  return field("nodes", rate.nodes) + field("nps", rate.per_second()) +
         field("hashfull", report.table_permille) +
         (report.tablebase_hits ? field("tbhits", *report.tablebase_hits) : "") +
         field("time", report.elapsed.count());
}

std::string gpu_line(const OffloadCounts& counts) {
  return "info string gpu" + field("nodes", counts.nodes) + field("depth", plies(counts.depth)) +
         field("received", counts.entries_received) + field("used", counts.entries_used) +
         field("sent", counts.entries_sent);
}

// In a solved game it says how far the end is.
SearchLine shown_line(const SearchLine& line, const GameSetup& setup) {
  if (!setup.play_settings().plays_perfectly || setup.handicap().is_enabled()) return line;
  const Tablebase* table = perfect_play_in(setup.game().rules());
  return table != nullptr ? played_out(line, setup.position(), *table) : line;
}

}  // namespace

std::string info_lines(const SearchReport& report, const GameSetup& setup) {
  if (report.lines.front().moves.empty())
    return "info depth 0" + score_fields(report.lines.front(), setup);
  std::string lines = report.offload ? gpu_line(*report.offload) : "";
  int rank = 0;
  for (const SearchLine& searched : report.lines) {
    const SearchLine line = shown_line(searched, setup);
    lines += lines.empty() ? "info" : "\ninfo";
    lines += field("depth", plies(line.depth)) + field("seldepth", report.selective_depth) +
             field("multipv", ++rank) + score_fields(line, setup) + effort_fields(report) + " pv";
    for (const std::string& move :
         setup.position().format_line(line.moves, setup.play_settings().style))
      lines += " " + move;
  }
  return lines;
}

std::string answer_lines(const SearchReport& report, const GameSetup& setup) {
  const std::vector<std::string> moves = setup.position().format_line(
      shown_line(report.lines.front(), setup).moves, setup.play_settings().style);
  const std::string lines = info_lines(report, setup) + '\n';
  if (moves.empty()) return lines + std::string(kNoBestMove);
  return lines + "bestmove " + moves[0] + (moves.size() > 1 ? " ponder " + moves[1] : "");
}

std::string perft_lines(const PerftResult& result, const GameRecord& game, MoveStyle style) {
  std::string lines;
  for (const PerftBranch& branch : result.branches) {
    lines += game.rules().format_move(game.state(), branch.move, style) + ": " +
             leaves_text(branch.leaves) + "\n";
  }
  return lines + (lines.empty() ? "" : "\n") + "Nodes searched: " + leaves_text(result.leaves);
}

}  // namespace foxhound::text
