foxhound_library(foxhound_tools bench cli cluster experiments life load parity perft play plot
                 process)
target_link_libraries(foxhound_tools PUBLIC foxhound_network)
# Without <regex>, cxxopts compiles quickly and a long argument cannot overflow the stack.
set_source_files_properties(cli/arguments.cpp PROPERTIES COMPILE_DEFINITIONS CXXOPTS_NO_REGEX
                            SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS ${light_optimisation})
set_source_files_properties(load/load.cpp process/child_process_posix.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS ${light_optimisation})

add_executable(foxhound main.cpp)
target_link_libraries(foxhound PRIVATE foxhound_tools)
if(WIN32)
  enable_language(RC)
  target_sources(foxhound PRIVATE windows/foxhound.rc windows/utf8_paths.cpp windows/condition_variables.cpp)
  set_source_files_properties(windows/condition_variables.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(foxhound PRIVATE synchronization)
  target_link_options(foxhound PRIVATE LINKER:--wrap=mbrtowc)
  foreach(name init destroy signal broadcast wait timedwait)
    target_link_options(foxhound PRIVATE LINKER:--wrap=pthread_cond_${name})
  endforeach()
  set_source_files_properties(windows/foxhound.rc PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}/windows
                              OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/windows/foxhound.manifest)
  # Every thread gets as large a stack as on Linux.
  target_link_options(foxhound PRIVATE LINKER:--stack,8388608)
endif()
add_custom_target(programs DEPENDS foxhound)

if(FOXHOUND_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX QUIET)
endif()
if(FOXHOUND_MPI AND MPI_CXX_FOUND AND OpenMP_CXX_FOUND)
  add_executable(foxhound-mpi mpi/main.cpp)
  target_link_libraries(foxhound-mpi PRIVATE foxhound_tools MPI::MPI_CXX OpenMP::OpenMP_CXX)
  add_dependencies(programs foxhound-mpi)
  install(TARGETS foxhound-mpi COMPONENT mpi EXCLUDE_FROM_ALL)
endif()
