# The libraries, as this system has them installed. standalone.cmake defines the same names.
find_package(ZLIB REQUIRED)
find_package(BZip2 REQUIRED)
find_package(Iconv REQUIRED)
# Static, so that the binary does not depend on one release of Boost.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.81 REQUIRED COMPONENTS url)
find_package(spdlog REQUIRED)
find_package(cxxopts REQUIRED)
find_package(nlohmann_json REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_package(OpenMP COMPONENTS CXX)

if(FOXHOUND_SYZYGY)
  find_path(FATHOM_INCLUDE_DIR tbprobe.h)
  find_library(FATHOM_LIBRARY fathom)
endif()

# Where they are not in the compiler's own folders, as with Homebrew.
get_target_property(json_headers nlohmann_json::nlohmann_json INTERFACE_INCLUDE_DIRECTORIES)
include_directories(SYSTEM ${Boost_INCLUDE_DIRS} ${json_headers})
