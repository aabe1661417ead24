cmake_minimum_required(VERSION 3.25)
project(Foxhound VERSION 0.1.0 LANGUAGES CXX)

option(FOXHOUND_CUDA "Build the GPU code if nvcc 12 or later is found" ON)
option(FOXHOUND_SYZYGY "Read Syzygy tables if the Fathom library is found" ON)
option(FOXHOUND_MPI "Build foxhound-mpi if MPI is found" ON)
option(FOXHOUND_TESTS "Build the tests" ON)
option(FOXHOUND_FUZZ "Build the libFuzzer targets, which need Clang" OFF)
option(FOXHOUND_TUNING "Let the search's tunables be set at run time" OFF)
set(FOXHOUND_FOR "" CACHE STRING "Where the program will run, if known: here or anywhere")
set(FOXHOUND_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")
set(FOXHOUND_NO_SANITIZE "" CACHE STRING "Checks to leave out of those, such as vptr")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/cuda.cmake)
include(cmake/embed.cmake)
include(cmake/precompiled_headers.cmake)

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(BZip2 REQUIRED)
# Static, so that the binary does not depend on one release of Boost.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.81 REQUIRED COMPONENTS url)
find_package(spdlog REQUIRED)
find_package(cxxopts REQUIRED)
find_package(nlohmann_json REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(FOXHOUND_VERSION="${PROJECT_VERSION}" $<$<BOOL:${FOXHOUND_TUNING}>:FOXHOUND_TUNING>)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow>")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees overlapping copies in "text" + std::string where there are none.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
endif()
# For code that is slow to compile and takes little of the time to run.
set(light_optimisation -O1)
if(FOXHOUND_SANITIZE)
  set(light_optimisation -O0)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${FOXHOUND_SANITIZE};-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=${FOXHOUND_SANITIZE})
endif()
if(FOXHOUND_NO_SANITIZE)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-sanitize=${FOXHOUND_NO_SANITIZE}>)
endif()
if(FOXHOUND_FUZZ)
  # Clang lacks GCC's macro, by which the search knows not to inline itself under a sanitizer.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fsanitize=fuzzer-no-link> -D__SANITIZE_ADDRESS__)
endif()

# A static library of every .cpp file under the given folders.
function(foxhound_library name)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_library(${name} STATIC ${sources})
endfunction()

foreach(folder engine eval book gpu protocol tools)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

foxhound_precompile(HEADERS ${standard_headers}
                    TARGETS foxhound_engine foxhound_book foxhound_protocol foxhound_tools)

include(cmake/packaging.cmake)

if(FOXHOUND_FUZZ)
  add_subdirectory(tests/fuzz)
endif()

if(FOXHOUND_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
