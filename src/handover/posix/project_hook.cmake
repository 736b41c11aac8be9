# Written by cudapick. CMake reads it with the top project, so that the folder builds rightly in a plain shell.
get_property(_cudapick_is_hooked GLOBAL PROPERTY _cudapick_is_hooked)
if(_cudapick_is_hooked OR NOT EXISTS "${_cudapick_program}")
  return()
endif()
set_property(GLOBAL PROPERTY _cudapick_is_hooked TRUE)

function(_cudapick_lead_rule rule command)
  get_property(own GLOBAL PROPERTY RULE_LAUNCH_${rule})
  string(STRIP "${command} ${own}" both)
  set_property(GLOBAL PROPERTY RULE_LAUNCH_${rule} "${both}")
endfunction()

function(_cudapick_lead_rules link external)
  # It changes only the links that take CUDA's libraries.
  _cudapick_lead_rule(LINK "${link}")
  # An external project is configured when it is built.
  if(COMMAND ExternalProject_Add)
    _cudapick_lead_rule(CUSTOM "${external}")
  endif()
endfunction()

# At the end, since the project may set these rules itself.
if(CMAKE_VERSION VERSION_LESS 3.19)
  _cudapick_lead_rules("${_cudapick_link}" "${_cudapick_external}")
else()
  cmake_language(DEFER CALL _cudapick_lead_rules "${_cudapick_link}" "${_cudapick_external}")
endif()
