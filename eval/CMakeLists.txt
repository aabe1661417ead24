foxhound_library(foxhound_eval .)
target_link_libraries(foxhound_eval PUBLIC foxhound_engine PRIVATE ZLIB::ZLIB)

set(FOXHOUND_EVAL_FILE "" CACHE FILEPATH "A chess net to build in, in place of the shipped one")
set(net ${CMAKE_CURRENT_SOURCE_DIR}/chess/default.nnue)
if(FOXHOUND_EVAL_FILE)
  set(net ${FOXHOUND_EVAL_FILE})
endif()
if(FOXHOUND_EVAL_FILE OR EXISTS ${net})
  foxhound_embed(foxhound_eval foxhound_net ${net})
  set_source_files_properties(chess/net.cpp PROPERTIES COMPILE_DEFINITIONS FOXHOUND_HAS_NET
                              SKIP_UNITY_BUILD_INCLUSION ON)
endif()

# The CPU search is about 3% faster with selects in place of its small branches, and 2% with one
# register allocation for its whole loop.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set_property(SOURCE registry/catalog.cpp APPEND PROPERTY COMPILE_OPTIONS -fira-region=one
    --param=max-rtl-if-conversion-insns=30 --param=max-rtl-if-conversion-predictable-cost=60
    --param=max-rtl-if-conversion-unpredictable-cost=200)
endif()
