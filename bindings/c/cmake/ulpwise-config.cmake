# For find_package(ulpwise). install.sh sets the variables above.
get_filename_component(_ulpwise_lib "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_ulpwise_lib "${_ulpwise_lib}/../.." ABSOLUTE)
get_filename_component(_ulpwise_include "${_ulpwise_lib}/${_ulpwise_include}" ABSOLUTE)

function(_ulpwise_import target kind file)
  if(NOT TARGET ulpwise::${target} AND EXISTS "${_ulpwise_lib}/${file}")
    add_library(ulpwise::${target} ${kind} IMPORTED)
    set_target_properties(ulpwise::${target} PROPERTIES
      IMPORTED_LOCATION "${_ulpwise_lib}/${file}"
      INTERFACE_INCLUDE_DIRECTORIES "${_ulpwise_include}"
      INTERFACE_LINK_LIBRARIES "${ARGN}")
  endif()
endfunction()

_ulpwise_import(ulpwise SHARED libulpwise.so.${_ulpwise_abi})
_ulpwise_import(static STATIC libulpwise.a ${_ulpwise_system_libraries})
foreach(_ulpwise_name mvec mvec_nearest)
  _ulpwise_import(${_ulpwise_name} SHARED libulpwise_${_ulpwise_name}.so.${_ulpwise_abi}
    "${_ulpwise_lib}/libulpwise_${_ulpwise_name}_scalars.a" ulpwise::ulpwise)
endforeach()
