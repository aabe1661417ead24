# Parsing the standard library and GoogleTest takes a sixth of a file-by-file build, so it is done
# once. A unity build has too few files to gain.
set(standard_headers algorithm array atomic bit charconv chrono cmath condition_variable cstdint
    cstring deque filesystem functional limits map memory mutex optional span sstream stdexcept
    stop_token string string_view thread utility vector)

# Compiles the HEADERS for the first of the TARGETS, and shares the result with the others.
function(foxhound_precompile)
  cmake_parse_arguments(PARSE_ARGV 0 given "" "" "HEADERS;TARGETS")
  if(CMAKE_UNITY_BUILD)
    return()
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 sees overflows in std::string only when it is precompiled. A unity build still checks.
    set(false_alarms -Wno-array-bounds -Wno-stringop-overflow -Wno-stringop-overread)
    foreach(target ${given_TARGETS})
      target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${false_alarms}>")
    endforeach()
  endif()
  list(TRANSFORM given_HEADERS REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  list(POP_FRONT given_TARGETS owner)
  target_precompile_headers(${owner} PRIVATE ${given_HEADERS})
  foreach(target ${given_TARGETS})
    target_precompile_headers(${target} REUSE_FROM ${owner})
  endforeach()
endfunction()
