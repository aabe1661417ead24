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
