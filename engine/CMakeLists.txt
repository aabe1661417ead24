foxhound_library(foxhound_engine .)
target_link_libraries(foxhound_engine PUBLIC Threads::Threads ${CMAKE_DL_LIBS} $<$<BOOL:${WIN32}>:winmm>)

# Without OpenMP, Life runs on one thread.
if(OpenMP_CXX_FOUND)
  set_source_files_properties(life/stepper.cpp PROPERTIES COMPILE_OPTIONS ${OpenMP_CXX_FLAGS}
                              SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(foxhound_engine PRIVATE ${OpenMP_CXX_LIBRARIES})
endif()
