#include "protocol/service/session/shared_tables.hpp"

#include <mutex>

#include "protocol/service/reporting/log.hpp"

namespace foxhound {

syzygy::OpenedTables open_shared_tables(const std::string& folders, Warnings& warnings) {
  static std::mutex mutex;
  static std::string open_folders;
  static std::string summary;
  static std::weak_ptr<const Tablebase> open;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<const Tablebase> tablebase = open.lock();
  if (!tablebase || folders != open_folders) {
    syzygy::OpenedTables opened = syzygy::open_tables(folders, warnings);
    open = tablebase = std::move(opened.tablebase);
    open_folders = folders;
    summary = opened.summary;
  }
  return {tablebase, summary};
}

syzygy::OpenedTables open_required_tables(const std::string& folders, const Rules& rules) {
  Warnings warnings;
  syzygy::OpenedTables opened = open_shared_tables(folders, warnings);
  for (const std::string& warning : warnings) log_warning(warning);
  if (!opened.tablebase) throw InputError("--syzygy " + opened.summary);
  if (&opened.tablebase->rules() != &rules) throw InputError("--syzygy applies only to chess");
  log_note(opened.summary);
  return opened;
}

}  // namespace foxhound
