# The assembler includes a file far more quickly than the compiler reads an array literal.
enable_language(ASM)

# Builds the bytes of `file` into the target, from the C symbol `name` to `name`_end.
function(foxhound_embed target name file)
  string(REGEX REPLACE "[\"\\]" "\\\\\\0" quoted_file "${file}")
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.S)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded_file.S.in ${source} @ONLY)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${file}")
  target_sources(${target} PRIVATE ${source})
endfunction()
