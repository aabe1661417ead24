file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/server/net/[^/]*$")
add_library(foxhound_protocol STATIC ${sources})
target_link_libraries(foxhound_protocol PUBLIC foxhound_eval foxhound_book foxhound_gpu PRIVATE Boost::url)
# Header-only, so that the binary needs neither libspdlog nor libfmt.
set_source_files_properties(service/reporting/log.cpp PROPERTIES COMPILE_DEFINITIONS FMT_HEADER_ONLY
                            SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS ${light_optimisation})
set_source_files_properties(service/reporting/json.cpp server/http.cpp PROPERTIES
                            SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)

# The web page's files, as pairs of a path and its bytes.
file(GLOB page_files CONFIGURE_DEPENDS server/page/*.html server/page/*.css server/page/*.js server/page/*.svg)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})
foreach(file ${page_files})
  cmake_path(GET file FILENAME name)
  file(READ ${file} digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escapes "${digits}")
  string(APPEND page_pairs "{\"/${name}\", \"${escapes}\"sv},\n")
endforeach()
file(CONFIGURE OUTPUT page_files.inc CONTENT "@page_pairs@" @ONLY)
target_include_directories(foxhound_protocol PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# Asio and Beast are slow to compile, so their users are compiled as one.
foxhound_library(foxhound_network server/net)
set_target_properties(foxhound_network PROPERTIES UNITY_BUILD ON)
target_compile_options(foxhound_network PRIVATE ${light_optimisation})
target_link_libraries(foxhound_network PUBLIC foxhound_protocol Boost::headers)
if(WIN32)
  target_link_libraries(foxhound_network PUBLIC ws2_32 mswsock)
endif()
