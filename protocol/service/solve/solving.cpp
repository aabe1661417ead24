#include "protocol/service/solve/solving.hpp"

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "eval/registry/solver_catalog.hpp"
#include "protocol/service/solve/solve_lines.hpp"

namespace foxhound {
namespace {

class Solving {
 public:
  using Source = std::function<std::optional<SolveRecord>()>;

  Solving(Source source, const Rules& rules, const SolutionWriter& write)
      : source_(std::move(source)), rules_(rules), write_(write) {}

  SolvingTotals run(std::span<const std::unique_ptr<Solver>> solvers) {
    {
      std::vector<std::jthread> threads;
      for (const auto& solver : solvers.subspan(1)) threads.emplace_back([&] { work(*solver); });
      work(*solvers.front());
    }
    if (fault_) std::rethrow_exception(fault_);
    return totals_;
  }

 private:
  // Results that may wait behind one hard position.
  static constexpr uint64_t kMostAhead = 1 << 16;

  void work(Solver& solver) {
    try {
      uint64_t number = 0;
      while (const std::optional<SolveRecord> record = next_record(number)) {
        const bool is_good = record->error_json.empty();
        deliver(number,
                is_good ? solution_json(rules_, record->state, solver.solve(record->state))
                        : record->error_json,
                is_good);
      }
    } catch (...) {
      const std::lock_guard lock(output_mutex_);
      if (!fault_) fault_ = std::current_exception();
      has_room_.notify_all();
    }
  }

  std::optional<SolveRecord> next_record(uint64_t& number) {
    const std::lock_guard reading(input_mutex_);
    {
      std::unique_lock lock(output_mutex_);
      has_room_.wait(lock, [this] { return fault_ || taken_ - written_ < kMostAhead; });
      if (fault_) return std::nullopt;
    }
    number = taken_++;
    return source_();
  }

  void deliver(uint64_t number, std::string json, bool is_solved) {
    const std::lock_guard lock(output_mutex_);
    ++(is_solved ? totals_.positions : totals_.bad_records);
    waiting_.emplace(number, std::move(json));
    while (auto next = waiting_.extract(written_)) {
      write_(next.mapped());
      ++written_;
    }
    has_room_.notify_all();
  }

  Source source_;
  const Rules& rules_;
  const SolutionWriter& write_;

  std::mutex input_mutex_;
  uint64_t taken_ = 0;

  std::mutex output_mutex_;
  std::condition_variable has_room_;
  std::map<uint64_t, std::string> waiting_;
  uint64_t written_ = 0;
  SolvingTotals totals_;
  std::exception_ptr fault_;
};

// The records before a fault in the file are kept, and the fault is handed back.
std::exception_ptr read_solve_batch(const Solving::Source& source, std::deque<SolveRecord>& batch) {
  constexpr size_t kLargestBatch = 1 << 17;
  try {
    while (batch.size() < kLargestBatch) {
      std::optional<SolveRecord> record = source();
      if (!record) break;
      batch.push_back(std::move(*record));
    }
  } catch (const InputError&) {
    return std::current_exception();
  }
  return nullptr;
}

std::string solve_batch(const std::deque<SolveRecord>& batch, const Rules& rules,
                        gpu::GpuSolver& gpu, SolvingTotals& totals) {
  std::vector<PackedState> positions;
  for (const SolveRecord& record : batch) {
    if (record.error_json.empty()) positions.push_back(record.state);
  }
  const std::vector<Solution> solutions = gpu.solve(positions);
  totals.positions += positions.size();
  totals.bad_records += batch.size() - positions.size();
  std::string json;
  auto next = solutions.begin();
  for (const SolveRecord& record : batch)
    json +=
        record.error_json.empty() ? solution_json(rules, record.state, *next++) : record.error_json;
  return json;
}

}  // namespace

SolvingTotals solve_positions(LineReader& lines, const Rules& rules,
                              std::span<const std::unique_ptr<Solver>> solvers,
                              const SolutionWriter& write) {
  return Solving([&] { return read_solve_record(lines, rules, *solvers.front()); }, rules, write)
      .run(solvers);
}

SolvingTotals solve_positions(LineReader& lines, const Rules& rules, const GpuSolving& means,
                              const SolutionWriter& write) {
  const std::unique_ptr<Solver> judge = open_solver(rules, 0);
  const Solving::Source read = [&] { return read_solve_record(lines, rules, *judge); };
  SolvingTotals totals;
  std::deque<SolveRecord> batch;
  std::exception_ptr file_fault;
  try {
    for (; !file_fault; batch.clear()) {
      file_fault = read_solve_batch(read, batch);
      if (batch.empty()) break;
      write(solve_batch(batch, rules, means.gpu, totals));
    }
  } catch (const gpu::GpuError& error) {
    const auto rest = [&]() -> std::optional<SolveRecord> {
      if (batch.empty()) return file_fault ? std::nullopt : read();
      SolveRecord record = std::move(batch.front());
      batch.pop_front();
      return record;
    };
    const SolvingTotals more = Solving(rest, rules, write).run(means.after_fault(error));
    totals = {totals.positions + more.positions, totals.bad_records + more.bad_records};
  }
  if (file_fault) std::rethrow_exception(file_fault);
  return totals;
}

}  // namespace foxhound
