#include "book/syzygy/table_file.hpp"

#include <algorithm>
#include <fstream>

#include "engine/core/input_error.hpp"

namespace foxhound::syzygy {
namespace {

uint64_t ways_to_choose(int chosen, int from) {
  uint64_t ways = 1;
  for (int taken = 0; taken < chosen; ++taken) ways = ways * (from - taken) / (taken + 1);
  return ways;
}

Material with_sides_swapped(Material men) {
  for (chess::Piece& man : men) man = piece_of(~side_of(man), type_of(man));
  return men;
}

// How a table numbers its positions, as far as is needed to count them. Like men form a group, and
// the groups' placements are the digits of a position's number.
class TableShape {
 public:
  explicit TableShape(const Material& material);

  // With pawns, there is a part for each file from a to d that the leading pawn may be on.
  int parts() const { return leading_pawns_ > 0 ? 4 : 1; }
  bool both_sides_have_pawns() const { return other_pawns_ > 0; }
  bool is_symmetric() const;

  // `men` is in the order that the table's header gives.
  int groups(const Material& men) const;
  uint64_t positions(const Material& men, int part) const;

 private:
  int leading_men() const;
  std::vector<int> later_groups(const Material& men) const;

  Material material_;
  int leading_pawns_ = 0;
  int other_pawns_ = 0;
};

TableShape::TableShape(const Material& material) : material_(material) {
  const auto pawns = [&](Side side) {
    return static_cast<int>(std::ranges::count(material, piece_of(side, chess::kPawn)));
  };
  const int fewer = std::min(pawns(chess::kWhite), pawns(chess::kBlack));
  const int more = std::max(pawns(chess::kWhite), pawns(chess::kBlack));
  leading_pawns_ = fewer > 0 ? fewer : more;
  other_pawns_ = fewer > 0 ? more : 0;
}

bool TableShape::is_symmetric() const {
  return std::ranges::is_permutation(material_, with_sides_swapped(material_));
}

// Without pawns the kings lead, together with a third man if some other has no twin.
int TableShape::leading_men() const {
  if (leading_pawns_ > 0) return leading_pawns_;
  const auto is_single = [&](chess::Piece man) { return std::ranges::count(material_, man) == 1; };
  return std::ranges::count_if(material_, is_single) > 2 ? 3 : 2;
}

std::vector<int> TableShape::later_groups(const Material& men) const {
  std::vector<int> sizes;
  for (size_t at = leading_men() + other_pawns_; at < men.size(); ++at) {
    if (sizes.empty() || men[at] != men[at - 1]) sizes.push_back(0);
    ++sizes.back();
  }
  return sizes;
}

int TableShape::groups(const Material& men) const {
  return static_cast<int>(later_groups(men).size()) + (both_sides_have_pawns() ? 2 : 1);
}

uint64_t TableShape::positions(const Material& men, int part) const {
  // Placements that differ by more than a reflection of the board.
  constexpr uint64_t kOfTwoKings = 462;
  constexpr uint64_t kOfThreeMen = 31'332;
  constexpr int kPawnRanks = 6;
  constexpr int kPawnSquares = 8 * kPawnRanks;
  uint64_t count = 0;
  if (leading_pawns_ == 0) {
    count = leading_men() == 2 ? kOfTwoKings : kOfThreeMen;
  } else {
    // No fellow of the leading pawn is nearer the edge, or as near and further back.
    for (int rank = 0; rank < kPawnRanks; ++rank) {
      const int squares_left = kPawnSquares - 1 - 2 * (kPawnRanks * part + rank);
      count += ways_to_choose(leading_pawns_ - 1, squares_left);
    }
    count *= ways_to_choose(other_pawns_, kPawnSquares - leading_pawns_);
  }
  int free_squares = 64 - leading_men() - other_pawns_;
  for (const int size : later_groups(men)) {
    count *= ways_to_choose(size, free_squares);
    free_squares -= size;
  }
  return count;
}

constexpr uint64_t kChecksumBytes = 16;
constexpr uint64_t kBlockAlignment = 64;
constexpr uint64_t kIndexEntryBytes = 6;
constexpr uint64_t kLargestWithIndexCheck = 16 << 20;
constexpr uint64_t kHighestResult = 4;

void require_sound(bool is_sound, std::string_view part) {
  if (!is_sound) throw InputError("its " + std::string(part) + " is damaged");
}

uint64_t little_endian(std::string_view bytes) {
  uint64_t value = 0;
  for (size_t at = bytes.size(); at-- > 0;) value = value << 8 | static_cast<uint8_t>(bytes[at]);
  return value;
}

class TableBytes {
 public:
  explicit TableBytes(const std::filesystem::path& path) {
    std::error_code error;
    size_ = std::filesystem::file_size(path, error);
    if (error) throw InputError("it is not a regular file");
    file_.open(path, std::ios::binary);
    if (!file_) throw InputError("it cannot be read");
  }

  uint64_t size() const { return size_; }
  uint64_t place() const { return place_; }

  std::string read_at(uint64_t offset, uint64_t count) {
    std::string bytes(count, '\0');
    file_.seekg(static_cast<std::streamoff>(offset));
    file_.read(bytes.data(), static_cast<std::streamsize>(count));
    if (!file_) throw InputError("it cannot be read");
    return bytes;
  }

  void skip(uint64_t count) {
    if (place_ + count + kChecksumBytes > size_) throw InputError("it is cut short");
    place_ += count;
  }

  void align(uint64_t multiple) { skip((multiple - place_ % multiple) % multiple); }

  std::string take(uint64_t count) {
    skip(count);
    return read_at(place_ - count, count);
  }

  uint64_t number(uint64_t bytes) { return little_endian(take(bytes)); }

 private:
  std::ifstream file_;
  uint64_t size_ = 0;
  uint64_t place_ = 0;
};

// The values for one side to move in one part of a table: blocks of symbols, with an index.
struct Section {
  static constexpr uint64_t kIsMapped = 2;
  static constexpr uint64_t kHasWideMap = 16;
  static constexpr uint64_t kIsConstant = 128;

  uint64_t positions = 0;
  uint64_t flags = 0;
  uint64_t span = 0;  // The positions to an index entry.
  uint64_t index_entries = 0;
  uint64_t listed_blocks = 0;
  uint64_t value_bytes = 0;
  uint64_t index_place = 0;
};

std::vector<Section> read_placements(TableBytes& bytes, const TableFile& table) {
  const TableShape shape(table.material);
  const bool has_two_sides = !table.holds_distances && !shape.is_symmetric();
  const bool is_split = (bytes.number(1) & 1) != 0;
  require_sound(table.holds_distances || is_split == has_two_sides, "header");
  std::vector<Section> sections;
  for (int part = 0; part < shape.parts(); ++part) {
    const std::string orders = bytes.take(shape.both_sides_have_pawns() ? 2 : 1);
    const std::string codes = bytes.take(table.material.size());
    for (int side = 0; side < (has_two_sides ? 2 : 1); ++side) {
      const auto nibble = [side](char byte) { return static_cast<uint8_t>(byte) >> 4 * side & 15; };
      Material men;
      for (const char code : codes) {
        men.push_back(piece_of(Side(nibble(code) / 8), chess::PieceType((nibble(code) + 7) % 8)));
      }
      if (!is_same_material(table.material, men))
        throw InputError("it does not hold the men of its name");
      for (const char order : orders) require_sound(nibble(order) < shape.groups(men), "header");
      sections.push_back({shape.positions(men, part)});
    }
  }
  bytes.align(2);
  return sections;
}

// A symbol stands for one value, or for a pair of symbols.
void check_symbols(std::string_view symbols, uint64_t highest_value) {
  constexpr uint64_t kNoSymbol = 0xFFF;
  constexpr int kLongestRun = 256;
  std::vector<int> runs(symbols.size() / 3);
  const auto run_of = [&](const auto& recurse, uint64_t symbol, int depth) -> int {
    require_sound(symbol < runs.size() && depth <= kLongestRun, "dictionary");
    if (runs[symbol] != 0) return runs[symbol];
    const uint64_t pair = little_endian(symbols.substr(3 * symbol, 3));
    const uint64_t left = pair & kNoSymbol;
    const uint64_t right = pair >> 12;
    const int run = right == kNoSymbol
                        ? 1
                        : recurse(recurse, left, depth + 1) + recurse(recurse, right, depth + 1);
    require_sound(right == kNoSymbol ? left <= highest_value : run <= kLongestRun, "dictionary");
    return runs[symbol] = run;
  };
  for (uint64_t symbol = 0; symbol < runs.size(); ++symbol) run_of(run_of, symbol, 0);
}

void read_coding(TableBytes& bytes, bool holds_distances, Section& section) {
  constexpr uint64_t kMostSymbols = 4095;
  const uint64_t highest_value = holds_distances ? kMostSymbols : kHighestResult;
  section.flags = bytes.number(1);
  if ((section.flags & Section::kIsConstant) != 0) {
    return require_sound(bytes.number(1) <= highest_value, "header");
  }
  const uint64_t block_bits = bytes.number(1);
  const uint64_t span_bits = bytes.number(1);
  const uint64_t spare_blocks = bytes.number(1);
  const uint64_t blocks = bytes.number(4);
  const uint64_t longest_code = bytes.number(1);
  const uint64_t shortest_code = bytes.number(1);
  require_sound(block_bits < 31 && span_bits > 0 && span_bits < 32 && shortest_code > 0 &&
                    shortest_code <= longest_code && longest_code <= 64,
                "header");
  section.span = uint64_t{1} << span_bits;
  section.index_entries = (section.positions + section.span - 1) / section.span;
  section.listed_blocks = blocks + spare_blocks;
  section.value_bytes = blocks << block_bits;

  // Longer codes have lower symbols.
  uint64_t highest_first = 0;
  uint64_t earlier_first = kMostSymbols;
  for (uint64_t length = shortest_code; length <= longest_code; ++length) {
    const uint64_t first = bytes.number(2);
    require_sound(first <= earlier_first, "dictionary");
    highest_first = std::max(highest_first, earlier_first = first);
  }
  const uint64_t symbols = bytes.number(2);
  require_sound(highest_first <= symbols && symbols <= kMostSymbols, "dictionary");
  check_symbols(bytes.take(3 * symbols), highest_value);
  bytes.skip(symbols % 2);
}

void skip_distance_maps(TableBytes& bytes, const std::vector<Section>& sections, TableFile& table) {
  constexpr int kMapsPerSection = 4;
  for (const Section& section : sections) {
    if ((section.flags & Section::kIsMapped) == 0) continue;
    const uint64_t width = (section.flags & Section::kHasWideMap) != 0 ? 2 : 1;
    table.has_wide_map |= width == 2;
    bytes.align(width);
    for (int map = 0; map < kMapsPerSection; ++map) bytes.skip(width * bytes.number(width));
  }
  bytes.align(2);
}

// An entry locates the position in the middle of its span, as a block and a place in it.
void check_index(std::string_view index, std::string_view block_lengths, const Section& section) {
  std::vector<uint64_t> starts = {0};
  for (; !block_lengths.empty(); block_lengths.remove_prefix(2)) {
    starts.push_back(starts.back() + little_endian(block_lengths.substr(0, 2)) + 1);
  }
  require_sound(index.empty() || starts.back() >= section.positions, "index");
  for (uint64_t middle = section.span / 2; !index.empty(); middle += section.span) {
    const uint64_t block = little_endian(index.substr(0, 4));
    require_sound(block < section.listed_blocks, "index");
    require_sound(starts[block] + little_endian(index.substr(4, 2)) == middle, "index");
    index.remove_prefix(kIndexEntryBytes);
  }
}

}  // namespace

std::optional<Material> parse_material(std::string_view name) {
  constexpr std::string_view kLetters = "PNBRQ";
  constexpr size_t kMostMen = 7;
  const size_t versus = name.find("vK");
  if (!name.starts_with('K') || versus == name.npos || name.size() > kMostMen + 1) return {};
  Material men;
  for (size_t at = 0; at < name.size(); ++at) {
    if (at == versus) continue;
    const bool is_king = at == 0 || at == versus + 1;
    const size_t type = is_king ? size_t{chess::kKing} : kLetters.find(name[at]);
    if (type == name.npos) return {};
    men.push_back(piece_of(at < versus ? chess::kWhite : chess::kBlack, chess::PieceType(type)));
  }
  return men.size() > 2 ? std::optional(men) : std::nullopt;
}

bool is_same_material(const Material& a, const Material& b) {
  return std::ranges::is_permutation(a, b) || std::ranges::is_permutation(a, with_sides_swapped(b));
}

void check_table(TableFile& table) {
  TableBytes bytes(table.path);
  if (bytes.number(4) != (table.holds_distances ? 0xA50C66D7 : 0x5D23E871)) {
    throw InputError("it is not a Syzygy table of its kind");
  }
  std::vector<Section> sections = read_placements(bytes, table);
  for (Section& section : sections) read_coding(bytes, table.holds_distances, section);
  if (table.holds_distances) skip_distance_maps(bytes, sections, table);
  for (Section& section : sections) {
    section.index_place = bytes.place();
    bytes.skip(kIndexEntryBytes * section.index_entries);
  }
  for (const Section& section : sections) {
    if (bytes.size() > kLargestWithIndexCheck) {
      bytes.skip(2 * section.listed_blocks);
    } else {
      check_index(bytes.read_at(section.index_place, kIndexEntryBytes * section.index_entries),
                  bytes.take(2 * section.listed_blocks), section);
    }
  }
  for (const Section& section : sections) {
    bytes.align(kBlockAlignment);
    bytes.skip(section.value_bytes);
  }
  if (bytes.size() % kBlockAlignment != kChecksumBytes) throw InputError("its size is wrong");
  // A download that reserves the whole file leaves zeros where it has not arrived.
  if (bytes.read_at(bytes.size() - kChecksumBytes, kChecksumBytes) ==
      std::string(kChecksumBytes, '\0')) {
    throw InputError("its end is blank");
  }
}

}  // namespace foxhound::syzygy
