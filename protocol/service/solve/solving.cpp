#include "protocol/service/solve/solving.hpp"

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "eval/registry/solver_catalog.hpp"
#include "protocol/service/reporting/log.hpp"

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
        std::vector<Solution> solutions;
        for (const PackedState& state : record->positions) solutions.push_back(solver.solve(state));
        deliver(number, solution_json(rules_, *record, solutions), !solutions.empty());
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
    for (size_t positions = 0; positions < kLargestBatch;) {
      std::optional<SolveRecord> record = source();
      if (!record) break;
      positions += greater<size_t>(record->positions.size(), 1);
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
  for (const SolveRecord& record : batch)
    positions.insert(positions.end(), record.positions.begin(), record.positions.end());
  const std::vector<Solution> solutions = gpu.solve(positions);
  std::string json;
  std::span<const Solution> rest = solutions;
  for (const SolveRecord& record : batch) {
    ++(record.positions.empty() ? totals.bad_records : totals.positions);
    json += solution_json(rules, record, rest.first(record.positions.size()));
    rest = rest.subspan(record.positions.size());
  }
  return json;
}

std::vector<std::unique_ptr<Solver>> open_solvers(const SolveSettings& settings, size_t mib) {
  std::vector<std::unique_ptr<Solver>> solvers(settings.threads);
  try {
    for (auto& solver : solvers) solver = open_solver(*settings.rules, mib);
  } catch (const std::bad_alloc&) {
    throw InputError("--hash: this machine cannot provide " + std::to_string(mib) +
                     " MiB for each thread");
  }
  return solvers;
}

}  // namespace

SolvingTotals solve_positions(const SolveInput& input,
                              std::span<const std::unique_ptr<Solver>> solvers,
                              const SolutionWriter& write) {
  return Solving([&] { return read_solve_record(input, *solvers.front()); }, input.rules, write)
      .run(solvers);
}

SolvingTotals solve_positions(const SolveInput& input, const GpuSolving& means,
                              const SolutionWriter& write) {
  const Rules& rules = input.rules;
  const std::unique_ptr<Solver> judge = open_solver(rules, 0);
  const Solving::Source read = [&] { return read_solve_record(input, *judge); };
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

SolvingTotals solve_file(const SolveSettings& settings) {
  constexpr size_t kUsualMib = 64;
  check_solvable(*settings.rules);
  LineReader lines(settings.input);
  const SolveInput input{lines, *settings.rules, settings.scores_all_moves};
  const std::unique_ptr<gpu::GpuSolver> gpu = settings.open_gpu();
  std::vector<std::unique_ptr<Solver>> solvers;
  if (!gpu) solvers = open_solvers(settings, settings.table_mib.value_or(kUsualMib));
  const auto after_fault = [&](const gpu::GpuError& error) {
    log_warning(std::string("the GPU failed (") + error.what() + "); going on with the CPU");
    return std::span(solvers = open_solvers(settings, kUsualMib));
  };
  SolvingTotals totals = gpu ? solve_positions(input, {*gpu, after_fault}, settings.print)
                             : solve_positions(input, solvers, settings.print);
  totals.nodes = gpu ? gpu->nodes() : 0;
  for (const auto& solver : solvers) totals.nodes += solver->nodes();
  if (totals.positions + totals.bad_records == 0) log_warning("the input holds no position");
  return totals;
}

}  // namespace foxhound
