#include "engine/life/stepper.hpp"

#include <barrier>
#include <cstring>
#include <optional>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "engine/life/bit_rules.hpp"

namespace foxhound::life {
namespace {

template <Isa kIsa>
struct VectorOf {
  static constexpr int kWords = kIsa == Isa::kAvx512 ? 8 : kIsa == Isa::kAvx2 ? 4 : 2;
  using Words [[gnu::vector_size(8 * kWords)]] = uint64_t;
};

// One generation. Around each row of `from` lie the cells that it borders on.
struct Generation {
  Shape shape;
  bool wraps_across;
  bool wraps_down;
  uint64_t* from;
  uint64_t* to;
  const uint64_t* dead_row;

  const uint64_t* source_row(int y) const {
    if (y >= 0 && y < shape.height) return from + shape.row_start(y);
    return wraps_down ? from + shape.row_start(y < 0 ? shape.height - 1 : 0) : dead_row;
  }

  void add_borders(uint64_t* row) const {
    const int last = shape.words() - 1;
    row[last] &= shape.cells_in(last);
    row[last + 1] = 0;
    if (!wraps_across) return;
    row[-1] = row[last] << (-shape.width & 63);
    row[shape.width / 64] |= (row[0] & 1) << shape.width % 64;
  }

  // Down each column of vectors in turn, so that a row is summed once.
  template <Isa kIsa, class BitRule>
  void make_rows(int first, int end, const BitRule& rule) const {
    using Words = typename VectorOf<kIsa>::Words;
    const auto read = [](const uint64_t* place, Words& cells) {
      Words before;
      Words after;
      std::memcpy(&before, place - 1, sizeof(Words));
      std::memcpy(&cells, place, sizeof(Words));
      std::memcpy(&after, place + 1, sizeof(Words));
      return TwoBits<Words>::sum_of(cells << 1 | before >> 63, cells, cells >> 1 | after << 63);
    };
    const size_t stride = shape.stride();
    const uint64_t* const row_below = source_row(end);
    for (int word = 0; word < shape.words(); word += VectorOf<kIsa>::kWords) {
      Words cells;
      TwoBits<Words> above = read(source_row(first - 1) + word, cells);
      const uint64_t* source = source_row(first) + word;
      uint64_t* target = to + shape.row_start(first) + word;
      TwoBits<Words> here = read(source, cells);
      for (int y = first; y < end; ++y, target += stride) {
        source = y + 1 < end ? source + stride : row_below + word;
        Words next;
        const TwoBits<Words> below = read(source, next);
        rule.apply(above, here, below, cells);
        std::memcpy(target, &cells, sizeof(Words));
        above = here;
        here = below;
        cells = next;
      }
    }
    for (int y = first; y < end; ++y) add_borders(to + shape.row_start(y));
  }
};

// OpenMP's own barrier spins for milliseconds, which on a busy machine starves the thread that it
// waits for. The one given to `work` sleeps.
template <class Work>
void run_crew([[maybe_unused]] int threads, Work work) {
  std::optional<std::barrier<>> barrier;
#ifdef _OPENMP
#pragma omp parallel num_threads(threads)
  {
#pragma omp single
    barrier.emplace(omp_get_num_threads());
    work(omp_get_thread_num(), omp_get_num_threads(), *barrier);
  }
#else
  work(0, 1, barrier.emplace(1));
#endif
}

class CpuStepper final : public Stepper {
 public:
  CpuStepper(int threads, Isa isa) : threads_(threads), isa_(isa) {}

  void step(Field& field, const World& world, int64_t generations) override {
    const Shape shape = field.shape();
    spare_.assign(shape.size(), 0);
    const std::vector<uint64_t> dead(shape.row_start(1));
    Generation generation{shape,   world.wraps_across(),     world.wraps_down(), nullptr,
                          nullptr, &dead[shape.row_start(0)]};
    for (int y = 0; y < shape.height; ++y) generation.add_borders(field.row(y));
    generation.from = field.words().data();
    generation.to = spare_.data();
    with_bit_rule(world.rule, [&](const auto& rule) {
      with_isa(isa_, [&](auto isa) { make<isa.value>(generation, generations, rule); });
    });
    if (generations % 2 != 0) field.words().swap(spare_);
    generation.wraps_across = false;
    for (int y = 0; y < shape.height; ++y) {
      generation.add_borders(field.row(y));
      field.row(y)[-1] = 0;
    }
  }

 private:
  template <Isa kIsa, class BitRule>
  void make(const Generation& first, int64_t generations, const BitRule& rule) const {
    constexpr int kBandRows = 24;
    constexpr size_t kWordsWorthAThread = 1 << 13;
    const size_t threads = lesser<size_t>(first.shape.size() / kWordsWorthAThread + 1, threads_);
    run_crew(static_cast<int>(threads), [&](int member, int members, std::barrier<>& barrier) {
      const int top = static_cast<int>(int64_t{first.shape.height} * member / members);
      const int bottom = static_cast<int>(int64_t{first.shape.height} * (member + 1) / members);
      Generation generation = first;
      for (int64_t made = 0; made < generations; ++made) {
        for (int y = top; y < bottom; y += kBandRows) {
          CompiledFor<kIsa>::call([&] {
            Generation(generation).make_rows<kIsa>(y, lesser(y + kBandRows, bottom), rule);
          });
        }
        std::swap(generation.from, generation.to);
        if (members > 1) barrier.arrive_and_wait();
      }
    });
  }

  int threads_;
  Isa isa_;
  std::vector<uint64_t> spare_;
};

}  // namespace

std::unique_ptr<Stepper> open_cpu_stepper(int threads, Isa isa) {
  return std::make_unique<CpuStepper>(threads, isa);
}

Box box_in(const World& world, const Box& cells) {
  return {world.width > 0 ? -(world.width / 2) : cells.left,
          world.height > 0 ? -(world.height / 2) : cells.top,
          world.width > 0 ? world.width : cells.width,
          world.height > 0 ? world.height : cells.height};
}

double advance(Field& field, const World& world, int64_t generations, Stepper& stepper) {
  double updates = 0;
  while (generations > 0) {
    int64_t stint = generations;
    if (world.width == 0 || world.height == 0) {
      const Box live = field.live_box();
      if (live.is_empty()) break;
      // Nothing spreads by more than a cell a generation. Reframing copies, so it should be rare.
      stint = lesser(generations, greater<int64_t>(lesser(live.width, live.height) / 64, 32));
      const int64_t left = field.box().left + ((live.left - stint - field.box().left) & -64);
      field = field.reframed(
          box_in(world, {left, live.top - stint, live.left + live.width + stint - left,
                         live.height + 2 * stint}));
    }
    stepper.step(field, world, stint);
    updates +=
        static_cast<double>(field.box().width * field.box().height) * static_cast<double>(stint);
    generations -= stint;
  }
  return updates;
}

}  // namespace foxhound::life
