// foxhound-mpi: the only file that calls MPI.
#include <mpi.h>
#include <omp.h>

#include <algorithm>
#include <list>
#include <thread>

#include "tools/cli/program.hpp"

namespace {

using foxhound::cluster::Letter;
using foxhound::cluster::Subject;

class MpiPost final : public foxhound::cluster::Post {
 public:
  ~MpiPost() override {
    for (Sending& sending : sendings_) MPI_Wait(&sending.request, MPI_STATUS_IGNORE);
  }

  void send(Letter letter) override {
    Sending& sending = sendings_.emplace_back(Sending{std::move(letter.bytes), MPI_REQUEST_NULL});
    MPI_Isend(sending.bytes.data(), static_cast<int>(sending.bytes.size()), MPI_BYTE, letter.rank,
              static_cast<int>(letter.subject), MPI_COMM_WORLD, &sending.request);
  }

  std::optional<Letter> try_receive() override {
    sendings_.remove_if([](Sending& sending) {
      int is_sent = 0;
      MPI_Test(&sending.request, &is_sent, MPI_STATUS_IGNORE);
      return is_sent != 0;
    });
    int has_come = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_come, &status);
    if (has_come == 0) return std::nullopt;
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    Letter letter{status.MPI_SOURCE, Subject(status.MPI_TAG), std::string(size, '\0')};
    MPI_Recv(letter.bytes.data(), size, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    return letter;
  }

 private:
  struct Sending {
    std::string bytes;
    MPI_Request request;
  };

  std::list<Sending> sendings_;
};

foxhound::cli::RankPlace own_place() {
  foxhound::cli::RankPlace place{};
  MPI_Comm_rank(MPI_COMM_WORLD, &place.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &place.ranks);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, place.rank, MPI_INFO_NULL, &machine);
  int ranks_on_machine = 0;
  MPI_Comm_rank(machine, &place.rank_on_machine);
  MPI_Comm_size(machine, &ranks_on_machine);
  MPI_Comm_free(&machine);
  // OpenMP counts only the cores that the launcher has bound this rank to.
  const int even_share = static_cast<int>(std::thread::hardware_concurrency()) / ranks_on_machine;
  place.threads = std::clamp(even_share, 1, omp_get_num_procs());
  return place;
}

}  // namespace

int main(int argc, char** argv) {
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  int status = 0;
  {
    MpiPost post;
    status = foxhound::cli::run_rank({argv + 1, argv + argc}, own_place(), post);
  }
  MPI_Finalize();
  return status;
}
