#include "protocol/service/session/shared_tables.hpp"

#include <mutex>

#include "book/syzygy/syzygy.hpp"

namespace foxhound {

SharedTables open_shared_tables(const std::string& folders, Warnings& warnings) {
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

}  // namespace foxhound
